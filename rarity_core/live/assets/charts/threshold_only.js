// No chart: the strip alone, above a picture that Python draws again on release.
import { html } from "../shared/dom.js";

export const chart = () => ({ element: html("div") });
