// What the drivers' compilers made of the pipelines: instructions for the products, and statistics.

const PIPELINES_A_PAGE = 50;

/** @param {number} device */
function statisticsOf(device) {
  return /** @type {Statistics} */ (DEVICES[device].statistics);
}

/** @param {string} form Such as "integerDotProductAccumulatingSaturating4x8BitPackedSigned". */
function formInWords(form) {
  const parts = form.match(
    /^integerDotProduct(AccumulatingSaturating)?(?:4x8BitPacked|(\d+)Bit)(Signed|Unsigned|Mixed)/);
  if (!parts) {
    return form === "cooperativeMatrix" ? "Matrix product" : form;
  }
  const [, saturating, bits, sign] = parts;
  return [`${sign === "Mixed" ? "Mixed-sign" : sign} dot`, bits ? `${bits}-bit vector` : "packed",
    saturating && "saturating"].filter(Boolean).join(", ");
}

/** @param {Product} product */
function productBadge({ claim, with_machine_code: listed, with_instruction: found }) {
  if (listed === 0) {
    return badge("idle", "unknown");
  }
  return found === listed ? badge("good", "yes")
    : badge(claim === "accelerated" ? "bad" : "warn", found > 0 ? "not always" : "no");
}

/** @param {number} device @param {Params} params @param {string} text */
function linkToPipelines(device, params, text) {
  return linkTo({ view: "statistics", device: DEVICES[device].slug, pipelines: "only", ...params },
    h("a", text));
}

/** @param {number[]} devices */
function productsSection(devices) {
  const rows = devices.flatMap((device) =>
    statisticsOf(device).products.map((product) => ({ device, product })));
  rows.sort((a, b) =>
    NATURAL_ORDER.compare(formInWords(a.product.form), formInWords(b.product.form)));
  const several = devices.length > 1;
  return rows.length > 0 && section("Did the products become real instructions?",
    "The machine code of each pipeline that uses one form is searched for the dot and matrix " +
    "instructions that qconform knows. The claim is the driver's own.",
    table(["Product", ...(several ? ["Device"] : []), "Claim", "Instruction", "Machine code"],
      rows.map(({ device, product }) => [
        having({ title: product.form }, h("span", formInWords(product.form))),
        ...(several ? [deviceTag(device)] : []), product.claim, productBadge(product),
        linkToPipelines(device, { product: product.form }, product.text)])));
}

/**
 * The share by which a figure got worse: negative for better, and 0 where either is unknown.
 * @param {number | null | undefined} before
 * @param {number | null | undefined} after
 * @param {StatisticTotal} total
 */
function growthOf(before, after, total) {
  return typeof before !== "number" || typeof after !== "number" || before === after ? 0
    : (after - before) / Math.abs(before) * (total.higher_is_better ? -1 : 1);
}

/**
 * @param {number | null | undefined} before
 * @param {number | null | undefined} after
 * @param {StatisticTotal} total
 */
function figureWithChange(before, after, total) {
  const growth = growthOf(before, after, total);
  const change = Number(after) - Number(before);
  const amount = before ? percent(change / Math.abs(before)) : number(change);
  return typeof after === "number" && [number(after), growth !== 0 &&
    [" ", badge(growth > 0 ? "bad" : "good", `${change > 0 ? "+" : ""}${amount}`)]];
}

/** @param {number} device */
function totalsSection(device) {
  const { pipelines, seconds, compared, totals } = statisticsOf(device);
  const name = (/** @type {StatisticTotal} */ total) =>
    linkToPipelines(device, { by: total.name }, total.name);
  const rows = totals.map((total) => compared === 0 ? [name(total), number(total.total)]
    : [name(total), total.before !== undefined && number(total.before),
      figureWithChange(total.before, total.after, total), number(total.better || 0),
      [number(total.worse || 0), Boolean(total.too_much) &&
        [" ", badge("bad", `${number(Number(total.too_much))} past --max-growth`)]]]);
  return section(`Statistics of ${shortName(device)}`,
    [linkToPipelines(device, {}, counted(pipelines, "pipeline")),
      `, built in ${duration(seconds)}. `,
      totals.length === 0 ? "The driver gives no statistics."
        : compared > 0 &&
          `The sums are over the ${number(compared)} that the earlier run has too.`],
    totals.length > 0 &&
      table(["Statistic", ...(compared ? ["Before", "Now", "Better", "Worse"] : ["Sum"])], rows));
}

/**
 * The worst change first, then the highest figure.
 * @param {number} device
 */
function sortedPipelines(device) {
  const { totals } = statisticsOf(device);
  const column = totals.findIndex((total) => total.name === param("by"));
  const growth = (/** @type {Pipeline} */ { before, statistics }) =>
    column < 0 || !before ? 0 : growthOf(before[column], statistics[column], totals[column]);
  const value = (/** @type {Pipeline} */ { seconds, statistics }) =>
    column < 0 ? seconds : Number(statistics[column]);
  const rank = (/** @type {Pipeline} */ pipeline) =>
    [1, -1, 0].indexOf(Math.sign(growth(pipeline)));
  return REPORT.pipelines[device]
    .filter(({ products = [] }) => !param("product") || products.includes(param("product")))
    .sort((a, b) =>
      rank(a) - rank(b) || Math.abs(growth(b)) - Math.abs(growth(a)) || value(b) - value(a));
}

/** @param {number} device */
function pipelinesView(device) {
  const { pipelines, products, totals } = statisticsOf(device);
  const found = sortedPipelines(device);
  const pages = Math.ceil(found.length / PIPELINES_A_PAGE);
  const page = Math.min(Math.max(Math.floor(Number(param("page"))) || 1, 1), pages);
  const isChosen = (/** @type {number} */ column) => Number(totals[column].name === param("by"));
  const columns = [...totals.keys()].sort((a, b) => isChosen(b) - isChosen(a));
  const rows = found.slice((page - 1) * PIPELINES_A_PAGE, page * PIPELINES_A_PAGE).map((each) => [
    each.example ? linkToCase(device, each.example, h("a", h("code", each.name))) : each.name,
    each.products && each.instructions && (each.instructions.join(", ") || badge("warn", "none")),
    duration(each.seconds),
    ...columns.map((column) => figureWithChange(each.before && each.before[column],
      each.statistics[column], totals[column]))]);
  const shown = REPORT.pipelines[device].length;
  return [
    heading(`Pipelines of ${shortName(device)}`, "A name is the shader's, with its " +
      "specialization constants. It leads to a case that uses the pipeline."),
    h("div.controls",
      menu("Sort by", "by", [["", "Time to build"], ...totals.map(({ name }) => [name])]),
      products.length > 0 && menu("Product", "product",
        [["", "Any or none"], ...products.map(({ form }) => [form, formInWords(form)])])),
    shown < pipelines && notice("warn",
      `This page has ${number(shown)} of the ${number(pipelines)} pipelines. ` +
      "results.json has all."),
    pager(page, pages, "id"),
    h("section.pipelines", table(["Pipeline", "Instructions for products", "Time to build",
      ...columns.map((column) => totals[column].name)], rows)),
    pager(page, pages, "data-focus"),
  ];
}

function statisticsView() {
  const devices = chosenDevices().filter((device) => DEVICES[device].statistics);
  if (param("pipelines") && devices.length === 1) {
    return pipelinesView(devices[0]);
  }
  return [
    heading("Statistics", "What each driver's compiler made of the shaders. Nothing was executed."),
    h("div.controls", deviceMenu()),
    devices.length === 0 && notice("idle", "This device has no pipelines."),
    productsSection(devices),
    devices.map(totalsSection),
  ];
}
