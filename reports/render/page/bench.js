// Timings: kernels, layouts and drivers against each other.

const PROBLEMS_OPEN = 6;

/** @typedef {TimedCase & {device: number, layouts: string, problem: string}} Timed */

/** @param {Timing} timing */
function timingInWords(timing) {
  return `${duration(timing.median_seconds)} ± ${percent(timing.spread / 2)}, ${rates(timing)}`;
}

/** @param {Timing} timing */
function rates({ gmac_per_second: gmacs, gb_per_second: gigabytes }) {
  return `${gmacs > 0 ? `${ROUNDED.format(gmacs)} GMAC/s, ` : ""}${ROUNDED.format(gigabytes)} GB/s`;
}

/**
 * Cases solve one problem if their names differ only in kernel and layouts.
 * @returns {Timed[]}
 */
function timedCases(/** @type {number[]} */ devices) {
  const timed = (REPORT.bench || { devices: [] }).devices;
  return devices.flatMap((device) => timed[device].cases.map((item) => {
    const row = findRow(item.name);
    const layouts = ["input_layout", "input_b_layout", "output_layout"]
      .map((key) => valueAt(facetColumn(key), row)).filter(Boolean);
    const problem = item.name.split(".").filter((part, i) => i === 0 ||
      (part !== item.kernel && !part.split("-").every((piece) => layouts.includes(piece))));
    return { ...item, device, layouts: layouts.join(" → "), problem: problem.join(".") };
  })).filter((item) => item.median_seconds > 0);
}

/** @param {Timed[]} items */
function fastest(items) {
  return items.reduce((least, item) => Math.min(least, item.median_seconds), Infinity);
}

/**
 * Each contender's best speed on a problem, as a share of the best of all: the geometric mean.
 * @param {string} title
 * @param {Timed[]} items
 * @param {(item: Timed) => string} contenderOf
 * @param {(item: Timed) => string} [problemOf]
 */
function ranking(title, items, contenderOf, problemOf = (item) => item.problem) {
  const results = bucketed(items.filter(contenderOf), problemOf).flatMap(([, all]) => {
    const contenders = bucketed(all, contenderOf);
    return contenders.length < 2 ? []
      : contenders.map(([name, own]) => ({ name, log: Math.log(fastest(all) / fastest(own)) }));
  });
  const scores = bucketed(results, ({ name }) => name).map(([name, own]) => {
    const share = Math.exp(own.reduce((sum, { log }) => sum + log, 0) / own.length);
    return { name, share, problems: own.length };
  }).sort((a, b) => b.share - a.share);
  return scores.length > 1 && h("figure.card", h("h3", title),
    h("div.bars", scores.map(({ name, share, problems }) => [h("span", name), bar(share, "accent"),
      h("span.amount", percent(share), h("small.muted", ` on ${number(problems)}`))])));
}

/** @param {Timed} item @param {number} best */
function timedRow(item, best) {
  const change = item.median_before && item.median_seconds / item.median_before - 1;
  const changed = `${Number(change) > 0 ? "+" : ""}${percent(Number(change))} time`;
  return [
    h("span", DEVICES.length > 1 && deviceKey(item.device),
      linkToCase(item.device, item.name, h("a", item.kernel)),
      h("span.muted", item.chosen_kernel && ` (ran ${item.chosen_kernel})`, ` ${item.layouts}`)),
    bar(best / item.median_seconds, item.slowdown ? "bad" : "accent"),
    h("span.amount", h("b", duration(item.median_seconds)),
      h("span.muted", ` ± ${percent(item.spread / 2)} · ${rates(item)} `),
      change !== undefined && (item.slowdown ? badge("bad", changed) : h("span.chip", changed))),
  ];
}

/**
 * Drawn when it is opened.
 * @param {[string, Timed[]]} bucket
 * @param {number} index
 */
function problemChart([problem, items], index) {
  const best = fastest(items);
  const slower = items.filter((item) => item.slowdown).length;
  const chart = /** @type {HTMLDetailsElement} */ (h("details.card.problem", h("summary",
    caseName(problem), h("span.muted", ` best ${duration(best)} `),
    slower > 0 && badge("bad", counted(slower, "slowdown")))));
  const draw = () => {
    if (chart.open && chart.children.length === 1) {
      items.sort((a, b) => a.median_seconds - b.median_seconds);
      chart.append(h("div.bars", items.map((item) => timedRow(item, best))));
    }
  };
  chart.open = index < PROBLEMS_OPEN || slower > 0;
  chart.addEventListener("toggle", draw);
  draw();
  return chart;
}

function benchView() {
  const devices = chosenDevices();
  const items = timedCases(devices);
  const byHost = items.some((item) => item.clock !== "device");
  const rankings = [
    ranking("Drivers", items, (item) => shortName(item.device)),
    devices.map((device) => {
      const own = items.filter((item) => item.device === device);
      const on = DEVICES.length > 1 ? ` on ${shortName(device)}` : "";
      return [ranking(`Kernels${on}`, own, (item) => item.kernel),
        ranking(`Layouts${on}, on the same kernels`, own, (item) => item.layouts,
          (item) => `${item.problem} ${item.kernel}`)];
    }),
  ].flat(2).filter(Boolean);
  return [
    heading("Speed", "Each result was verified before it was timed. A longer bar is faster."),
    h("div.controls", deviceMenu(), devices.length > 1 && legend(devices)),
    byHost && notice("warn", "Some times come from the host's clock, and include copies."),
    rankings.length > 0 && section("Overall", "Speed relative to the fastest on the same " +
      "problem, as a geometric mean. Each bar says how many problems it covers.",
    h("div.rankings", rankings)),
    section("By problem", "The median time of one run, ± half the distance between the quartiles.",
      bucketed(items, (item) => item.problem).map(problemChart)),
  ];
}
