// Timings: kernels, layouts and drivers against each other.

const PROBLEMS_OPEN = 6;

/**
 * A case of a bench on one device. Only one with a right result has a time.
 * @typedef {object} Entrant
 * @property {number} device
 * @property {number} row
 * @property {string} name
 * @property {string} op
 * @property {string} kernel
 * @property {string} layouts
 * @property {string} problem
 * @property {string} layer
 * @property {TimedCase | undefined} timed
 * @property {number} seconds Infinity without a time.
 */

const timingsOf = cached((/** @type {number} */ device) =>
  new Map((REPORT.bench ? REPORT.bench.devices[device].cases : [])
    .map((item) => [item.name, item])));

/** @param {number} device */
function wasBenched(device) {
  return timingsOf(device).size > 0 || DEVICES[device].command[1] === "bench";
}

/** @param {Timing} timing */
function timingInWords(timing) {
  return `${duration(timing.median_seconds)} ± ${percent(timing.spread / 2)}, ${rates(timing)}`;
}

/** @param {Timing} timing */
function rates({ gmac_per_second: gmacs, gb_per_second: gigabytes }) {
  return `${gmacs > 0 ? `${ROUNDED.format(gmacs)} GMAC/s, ` : ""}${ROUNDED.format(gigabytes)} GB/s`;
}

/** @param {TimedCase | undefined} timed */
function earlierTime(timed) {
  if (!timed || !timed.median_before) {
    return null;
  }
  const change = Math.round(1000 * (timed.median_seconds / timed.median_before - 1)) / 10;
  const size = `${change < 0 ? "-" : "+"}${number(Math.abs(change))}%`;
  const text = `was ${duration(timed.median_before)} (${size})`;
  return timed.slowdown ? badge("bad", text) : h("span.chip", text);
}

/**
 * Cases solve one problem if their names differ only in kernel and layouts.
 * @param {number} device
 * @param {number} row
 * @returns {Entrant}
 */
function entrant(device, row) {
  const name = caseNames()[row];
  const facet = (/** @type {string} */ key) => valueAt(facetColumn(key), row);
  const kernel = facet("kernel");
  const layouts = ["input_layout", "input_b_layout", "output_layout"].map(facet).filter(Boolean);
  const problem = name.split(".").filter((part, i) => i === 0 ||
    (part !== kernel && !part.split("-").every((piece) => layouts.includes(piece)))).join(".");
  const timed = timingsOf(device).get(name);
  const { layer } = timed || REPORT.details[device][row] || {};
  return { device, row, name, op: facet("op"), kernel, layouts: layouts.join(" → "), problem, timed,
    layer: layer || facet("folder"), seconds: (timed && timed.median_seconds) || Infinity };
}

const entrantsOf = cached((/** @type {number} */ device) =>
  rowsWhere([(row) => outcomesOf(device)[row] !== ABSENT]).map((row) => entrant(device, row)));

/** @param {Entrant[]} items */
function fastest(items) {
  return items.reduce((least, item) => Math.min(least, item.seconds), Infinity);
}

/** @param {Entrant} item */
function hasFailed({ device, row }) {
  return outcomesOf(device)[row] === FAILED;
}

/**
 * Each contender's best speed on a problem, as a share of the best of all: the geometric mean.
 * @param {string} title
 * @param {Entrant[]} items
 * @param {(item: Entrant) => string} contenderOf
 * @param {(item: Entrant) => string} [problemOf]
 */
function ranking(title, items, contenderOf, problemOf = (item) => item.problem) {
  const timed = items.filter((item) => contenderOf(item) && item.seconds < Infinity);
  const results = bucketed(timed, problemOf).flatMap(([, all]) => {
    const contenders = bucketed(all, contenderOf);
    return contenders.length < 2 ? []
      : contenders.map(([name, own]) => ({ name, log: Math.log(fastest(all) / fastest(own)) }));
  });
  const scores = bucketed(results, ({ name }) => name).map(([name, own]) => {
    const share = Math.exp(own.reduce((sum, { log }) => sum + log, 0) / own.length);
    return { name, share, problems: own.length };
  }).sort((a, b) => b.share - a.share);
  const failures = new Map(bucketed(items.filter(hasFailed), contenderOf));
  const failed = (/** @type {string} */ name) => {
    const own = failures.get(name);
    return own && [" ", badge("bad", `${number(own.length)} failed`)];
  };
  const unranked = [...failures.keys()]
    .filter((name) => name && !scores.some((score) => score.name === name));
  return scores.length > 1 && h("figure.card", h("h3", title), h("div.bars",
    scores.map(({ name, share, problems }) => [h("span", name, failed(name)), bar(share, "accent"),
      h("span.amount", percent(share), h("small.muted", ` on ${number(problems)}`))]),
    unranked.map((name) =>
      [h("span", name, failed(name)), bar(0), h("span.amount.muted", "not ranked")])));
}

/**
 * One op's speed says nothing of another's, even where their kernels have one name.
 * @param {[string, Entrant[]]} bucket
 */
function rankingsSection([op, items]) {
  const rankings = [
    ranking("Drivers", items, (item) => shortName(item.device)),
    ...bucketed(items, (item) => shortName(item.device)).flatMap(([driver, own]) => {
      const on = DEVICES.length > 1 ? ` on ${driver}` : "";
      return [ranking(`Kernels${on}`, own, (item) => item.kernel),
        ranking(`Layouts${on}, on the same kernels`, own, (item) => item.layouts,
          (item) => `${item.problem} ${item.kernel}`)];
    }),
  ].filter(Boolean);
  return rankings.length > 0 && section(`Rankings for ${op}`, "Speed relative to the fastest on " +
    "the same problem, as a geometric mean. Each bar says how many problems it covers.",
  h("div.rankings", rankings));
}

/** @param {Entrant} item @param {number} best */
function entrantRow({ device, row, name, kernel, layouts, timed, seconds }, best) {
  const chosen = resultAt(device, "chosen_kernel", row);
  const untimed = [statusBadge(device, row), " ", h("span.muted",
    resultAt(device, "reason", row) || (timed ? "too short for the clock" : "not timed"))];
  return [
    h("span", DEVICES.length > 1 && deviceKey(device), linkToCase(device, name, h("a", kernel)),
      h("span.muted", chosen && ` (ran ${chosen})`, ` ${layouts}`)),
    bar(seconds < Infinity ? best / seconds : 0, timed && timed.slowdown ? "bad" : "accent"),
    h("span.amount", timed && seconds < Infinity ? [h("b", duration(seconds)),
      h("span.muted", ` ± ${percent(timed.spread / 2)} · ${rates(timed)} `), earlierTime(timed)]
      : untimed),
  ];
}

/** @param {Entrant[]} items */
function layersOf(items) {
  return [...new Set(items.map((item) => item.layer).filter(Boolean))].join(", ");
}

/**
 * Drawn when it is opened.
 * @param {Entrant[]} items
 * @param {number} index
 */
function problemChart(items, index) {
  const best = fastest(items);
  const slower = items.filter(({ timed }) => timed && timed.slowdown).length;
  const failed = items.filter(hasFailed).length;
  const chart = /** @type {HTMLDetailsElement} */ (h("details.card.problem", h("summary",
    layersOf(items) && [h("b.layer", layersOf(items)), " "], caseName(items[0].problem),
    h("span.muted", best < Infinity ? ` best ${duration(best)} ` : " not timed "),
    slower > 0 && [badge("bad", counted(slower, "slowdown")), " "],
    failed > 0 && badge("bad", `${number(failed)} failed`))));
  const draw = () => {
    if (chart.open && chart.children.length === 1) {
      const ranked = [...items].sort((a, b) => a.seconds - b.seconds || 0);
      chart.append(h("div.bars", ranked.map((item) => entrantRow(item, best))));
    }
  };
  chart.open = index < PROBLEMS_OPEN || slower + failed > 0;
  chart.addEventListener("toggle", draw);
  draw();
  return chart;
}

/**
 * What a reader must know before comparing this device's times.
 * @param {number} device
 */
function speedNotices(device) {
  const on = DEVICES.length > 1 ? `${shortName(device)}: ` : "";
  if (!wasBenched(device)) {
    return notice("idle", `${on}This run was not timed.`);
  }
  const untimed = [FAILED, MISSING, SKIPPED].map((outcome) => {
    const count = outcomesOf(device).filter((each) => each === outcome).length;
    const tone = OUTCOME_TONES[outcome];
    return count > 0 && notice(tone, [on, linkToCases(device, { result: OUTCOMES[outcome] },
      h("a", `${counted(count, `${OUTCOMES[outcome]} case`)}`)),
    ` ${count === 1 ? "has" : "have"} no time, and no part in the rankings.`]);
  });
  return [untimed, DEVICES[device].caveats.map((text) => notice("warn", on + text))];
}

function benchView() {
  const devices = chosenDevices();
  const matches = searchTest(searchWords());
  const tests = facetTests();
  const problems = bucketed(devices.filter(wasBenched).flatMap(entrantsOf), (item) => item.problem)
    .map(([problem, all]) => {
      const layers = layersOf(all);
      return { title: `${layers} ${problem}`, items: all.filter(({ name, row }) =>
        matches(name, layers.toLowerCase()) && tests.every((test) => test(row))) };
    })
    .filter(({ items }) => items.length).sort((a, b) => NATURAL_ORDER.compare(a.title, b.title))
    .map(({ items }) => items);
  const items = problems.flat();
  const byHost = items.some(({ timed }) => timed && timed.clock !== "device");
  return [
    heading("Speed", "Only a case whose result is right is timed. A longer bar is faster."),
    h("div.controls", searchField("Search layers and cases", "conv2, kh3, or 'conv.direct*'"),
      deviceMenu(), facetMenu("op")),
    legend(devices),
    devices.map(speedNotices),
    byHost && notice("warn", "Some times come from the host's clock, and include copies."),
    leftOutNotice(),
    bucketed(items, (item) => item.op).sort(([a], [b]) => NATURAL_ORDER.compare(a, b))
      .map(rankingsSection),
    section("By problem", items.length
      ? "The median time of one run, ± half the distance between the quartiles."
      : "No layer or case matches.", problems.map(problemChart)),
  ];
}
