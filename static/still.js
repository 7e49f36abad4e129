// For pages whose figures come with the page and do not change.

import { drawFigures } from "./figures.js";

await drawFigures(JSON.parse(document.getElementById("embedded-figures").textContent));
document.body.dataset.drawn = "";
