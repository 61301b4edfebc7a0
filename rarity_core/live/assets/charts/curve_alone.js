// One of the curves of curves.js, with nothing beside it.
import { curvePlot } from "./curves/scenes.js";

export const chart = curvePlot;
