"""The product's version. It is stated here, and not read from the installer's records, since a checkout has none."""

VERSION = "0.2.0"
