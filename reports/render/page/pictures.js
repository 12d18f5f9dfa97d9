// Where a case's errors lie, and how large they are.

/** @param {string} description @param {HTMLElement} element */
function picture(description, element) {
  return having({ role: "img", "aria-label": description }, element);
}

/**
 * The indices that fall in a bin, of `size` spread over `bins`.
 * @param {number} bin
 * @param {number} bins
 * @param {number} size
 */
function binRange(bin, bins, size) {
  const first = Math.ceil(bin * size / bins);
  const last = Math.ceil((bin + 1) * size / bins) - 1;
  return { length: last - first + 1, text: first === last ? `${first}` : `${first} to ${last}` };
}

/**
 * Shaded by the share that is wrong, since bins differ in size.
 * @param {Mismatch} mismatch
 */
function errorMap({ map, shape }) {
  if (!map || !shape) {
    return null;
  }
  const [batch, channels, height, width] = shape;
  const bins = map.counts.map((count, i) => {
    const rows = binRange(Math.floor(i / map.columns), map.rows, height);
    const columns = binRange(i % map.columns, map.columns, width);
    const elements = batch * channels * rows.length * columns.length;
    const wrong = `${number(count)} of ${number(elements)} wrong`;
    const title = `h ${rows.text}, w ${columns.text}: ${wrong}`;
    return { share: count / elements, title };
  });
  const most = Math.max(...bins.map((bin) => bin.share));
  const cells = bins.map(({ share, title }) => having(
    { title, style: `--heat: ${share ? 0.3 + 0.7 * share / most : 0}` }, h("span")));
  const hit = map.counts.filter(Boolean).length;
  return picture(`Errors lie in ${hit} of ${map.counts.length} parts of the image`, having(
    { style: `--columns: ${map.columns}; --longest: ${Math.max(map.rows, map.columns)}` },
    h("div.map", cells)));
}

/** @param {string} title @param {Child} content @param {string} caption */
function figure(title, content, caption) {
  return h("figure.card", h("h3", title), h("div.plot", content), h("figcaption.muted", caption));
}

/** @param {Mismatch} mismatch */
function mapFigure(mismatch) {
  const { shape } = mismatch;
  return shape && mismatch.map && figure("Height by width", errorMap(mismatch),
    `h 0 to ${shape[2] - 1} downwards, w 0 to ${shape[3] - 1} across. The stronger the colour, ` +
      "the more elements are wrong. A blank part has no errors.");
}

/** @param {Mismatch} mismatch */
function channelFigure({ channels, shape }) {
  if (!channels || !shape) {
    return null;
  }
  const most = Math.max(...channels.counts);
  const bars = channels.counts.map((count, bin) => {
    const first = bin * channels.per_bin;
    const last = Math.min(first + channels.per_bin, shape[1]) - 1;
    const title = `c ${first === last ? first : `${first} to ${last}`}: ${number(count)} wrong`;
    return having({ title }, h("span", count > 0 &&
      having({ style: `height: ${100 * count / most}%` }, h("i"))));
  });
  const hit = channels.counts.filter(Boolean).length;
  return figure("By channel",
    h("div.channels", picture(`Errors lie in ${hit} of ${bars.length} ranges of channels`,
      h("div.columns", bars)), h("div.axis.muted", h("span", "c 0"),
      shape[1] > 1 && h("span", `c ${shape[1] - 1}`))),
    `The tallest bar is ${counted(most, "wrong element")}.` +
      (channels.per_bin > 1 ? ` A bar holds ${channels.per_bin} channels.` : ""));
}

/**
 * @param {number} share Of the full width.
 * @param {string} [tone]
 */
function bar(share, tone = "bad") {
  return h("span.track", share > 0 && having({ style: `width: ${100 * share}%` }, h(`i.${tone}`)));
}

/** @param {number} value @param {number} [digits] */
function significant(value, digits = 7) {
  const short = Number(value.toPrecision(digits));
  return short && Math.abs(short) < 1e-4 ? short.toExponential() : String(short);
}

/** @param {Mismatch} mismatch */
function histogramFigure({ histogram, floats, largest_error: largest }) {
  if (!histogram) {
    return null;
  }
  const most = Math.max(...histogram.map((bin) => bin.count));
  return figure(floats ? "Relative size of the errors" : "Size of the errors",
    h("div.bars", histogram.map(({ label, count }) =>
      [h("span", label), bar(count / most), h("span.amount", number(count))])),
    floats ? "Distance from the accepted range, over the nearest accepted value. Each bin starts " +
      "where the one above it ends." +
      (largest ? ` In absolute terms, the largest finite error is ${significant(largest)}.` : "")
      : `Distance from the accepted range.${largest ? ` The largest is ${largest}.` : ""}`);
}
