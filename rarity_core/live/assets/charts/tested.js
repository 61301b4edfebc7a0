// The test data beside the cases that chose the threshold.
import { comparedParts } from "../parts/compared.js";

export const chart = comparedParts;
