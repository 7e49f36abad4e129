// Saves a figure, as it is zoomed, as vector SVG or as PNG.

const SVG = "http://www.w3.org/2000/svg";
const PNG_SCALE = 3;
const THEME_FONT_SIZE = 12;
const FORM = `
  <form method="dialog" class="stack">
    <h2>Export the figure</h2>
    <div class="controls">
      <label>Width, px <input type="number" name="width" min="200" max="4000" required></label>
      <label>Font size, px <input type="number" name="font" value="12" min="5" max="48" required></label>
      <label>Colours <select name="colours"><option>colour</option><option>greyscale</option></select></label>
    </div>
    <div class="controls">
      <button class="primary" value="svg">Save SVG</button>
      <button class="primary" value="png">Save PNG</button>
      <button value="" formnovalidate>Cancel</button>
    </div>
  </form>`;

export function offerExport(drawn, roots) {
  for (const button of document.querySelectorAll("[data-export]")) {
    const name = button.dataset.export;
    button.onclick = async () => {
      const choice = await ask(button.closest("figure").clientWidth);
      if (!choice.format) return;
      const svg = await render(drawn, roots[name], choice);
      const blob = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
      save(choice.format === "svg" ? blob : await rasterize(blob), `${name}.${choice.format}`);
    };
  }
}

function ask(width) {
  const dialog = Object.assign(document.createElement("dialog"), { innerHTML: FORM, ariaLabel: "Export" });
  const { elements } = dialog.querySelector("form");
  elements.width.value = Math.max(width, 200);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve({
        format: dialog.returnValue,
        width: elements.width.valueAsNumber,
        font: elements.font.valueAsNumber,
        grey: elements.colours.value === "greyscale",
      });
    };
  });
}

// Draws a copy out of sight, so that the page's own figure is left as it is.
async function render(drawn, rootId, { width, font, grey }) {
  const shown = Bokeh.index.get_one_by_id(rootId).el.getBoundingClientRect();
  const copy = drawn.constructor.from_json_string(drawn.to_json_string(false));
  for (const root of [...copy.roots()]) if (root.id !== rootId) copy.remove_root(root);
  for (const model of copy.all_models) restyle(model, width / shown.width, font / THEME_FONT_SIZE, grey);
  const stage = Object.assign(document.createElement("div"), { className: "offstage" });
  stage.style.width = `${width}px`;
  document.body.append(stage);
  const [view] = await Bokeh.embed.add_document_standalone(copy, stage);
  try {
    if (!copy.is_idle) await new Promise((resolve) => copy.idle.connect(resolve));
    const text = view.export("svg", false).ctx.get_serialized_svg(true);
    const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
    svg.prepend(element("rect", { width: "100%", height: "100%", fill: "white" }));
    for (const image of svg.querySelectorAll("image")) await vectorize(image);
    if (grey) removeColour(svg);
    return svg;
  } finally {
    view.remove();
    stage.remove();
    Bokeh.documents.splice(Bokeh.documents.indexOf(copy), 1);
  }
}

function restyle(model, scale, fontScale, grey) {
  const has = (name) => name in model.properties;
  if (has("toolbar_location")) model.toolbar_location = null;
  if (has("frame_width")) {
    const fixedWidth = model.sizing_mode === null || model.sizing_mode === "fixed";
    for (const side of ["height", "frame_height", "frame_width", ...(fixedWidth ? ["width"] : [])]) {
      if (model[side]) model[side] = Math.round(model[side] * (fixedWidth ? scale : Math.sqrt(scale)));
    }
  }
  for (const name of Object.keys(model.properties).filter((key) => key.endsWith("text_font_size"))) {
    const size = model[name]?.value ?? model[name];
    if (typeof size === "string") model[name] = size.replace(/[\d.]+/, (number) => number * fontScale);
  }
  if (grey && has("palette") && has("low")) {
    // From black to white, as in the first paper.
    const rising = lightness(model.palette[0]) < lightness(model.palette.at(-1));
    const last = model.palette.length - 1;
    model.palette = model.palette.map((_, at) => shade((255 * (rising ? at : last - at)) / last));
  }
}

// Bokeh embeds maps and colour bars as bitmaps with a pixel for each cell; these become paths.
async function vectorize(image) {
  const picture = await load(image.getAttribute("href") ?? image.getAttribute("xlink:href"));
  const { width, height } = picture;
  const pixels = new Uint32Array(paint(picture, 1).getImageData(0, 0, width, height).data.buffer);
  const outlines = new Map();
  for (let y = 0; y < height; y++) {
    for (let x = 0, end = 0; x < width; x = end) {
      const pixel = pixels[y * width + x];
      while (end < width && pixels[y * width + end] === pixel) end++;
      if (pixel >>> 24) outlines.set(pixel, `${outlines.get(pixel) ?? ""}M${x} ${y}H${end}v1H${x}z`);
    }
  }
  const stretch = `scale(${image.getAttribute("width") / width} ${image.getAttribute("height") / height})`;
  const group = element("g", {
    transform: `${image.getAttribute("transform") ?? ""} ${stretch}`,
    opacity: image.getAttribute("opacity") ?? 1,
    "shape-rendering": "crispEdges",
  });
  for (const [pixel, d] of outlines) {
    const [red, green, blue, alpha] = new Uint8Array(Uint32Array.of(pixel).buffer);
    group.append(element("path", { d, fill: `rgb(${red},${green},${blue})`, "fill-opacity": alpha / 255 }));
  }
  image.replaceWith(group);
}

function removeColour(svg) {
  for (const attribute of ["fill", "stroke"]) {
    for (const shape of svg.querySelectorAll(`[${attribute}]`)) {
      const colour = shape.getAttribute(attribute);
      if (!/^(none|transparent|url)/.test(colour)) shape.setAttribute(attribute, shade(lightness(colour)));
    }
  }
}

const swatch = document.createElement("canvas").getContext("2d");

function lightness(colour) {
  // A canvas rewrites any CSS colour as #rrggbb or as rgba(...).
  swatch.fillStyle = colour;
  const text = swatch.fillStyle;
  const [red, green, blue] = text[0] === "#" ? text.match(/\w\w/g).map((pair) => parseInt(pair, 16)) : text.match(/\d+/g);
  return 0.299 * red + 0.587 * green + 0.114 * blue;
}

function shade(level) {
  return `#${Math.round(level).toString(16).padStart(2, "0").repeat(3)}`;
}

function element(name, attributes) {
  const node = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  return node;
}

async function load(src) {
  const picture = Object.assign(new Image(), { src });
  await picture.decode();
  return picture;
}

function paint(picture, scale) {
  const [width, height] = [picture.width * scale, picture.height * scale];
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.drawImage(picture, 0, 0, width, height);
  return context;
}

async function rasterize(svgBlob) {
  return paint(await load(URL.createObjectURL(svgBlob)), PNG_SCALE).canvas.convertToBlob();
}

function save(blob, download) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download }).click();
}
