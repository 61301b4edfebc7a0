// Each subgroup beside all the cases.
import { comparedParts } from "../parts/compared.js";

export const chart = comparedParts;
