// One case: what it is, what went wrong, and the commands that take it further.

/** @param {Mismatch} mismatch */
function mismatchFacts(mismatch) {
  const { wrong, elements, shape, tensor, stage, stages, op, first_offset: offset } = mismatch;
  return definitions([
    ["Wrong", wrong !== undefined && (elements
      ? `${number(wrong)} of ${counted(elements, "element")} (${percent(wrong / elements)})`
      : counted(wrong, "byte"))],
    ["Tensor", [tensor, shape && `${shape.join(" × ")} (n, c, h, w)`].filter(Boolean).join(", ")],
    ["First wrong stage", Number(stages) > 1 && `${stage} of ${stages}: ${op}`],
    ["First byte at offset", offset !== undefined && String(offset)],
  ]);
}

/** @param {Mismatch} mismatch */
function firstMismatches({ first }) {
  if (!first || !first.length) {
    return null;
  }
  const rows = first.map(({ at, lo, hi, actual }) => {
    const off = Number(actual) - Number(Number(actual) > Number(hi) ? hi : lo);
    return [at.join(", "), lo === hi ? String(lo) : `${lo} to ${hi}`, h("b.bad", String(actual)),
      Number.isFinite(off) && `${off > 0 ? "+" : ""}${Number(off.toPrecision(10))}`];
  });
  return section("First mismatches", null,
    h("div.numbers", table(["At n, c, h, w", "Accepted", "Actual", "Off by"], rows)));
}

/** @param {number} device @param {number} row @param {Details | undefined} details */
function resultCard(device, row, details) {
  const id = Number(resultAt(device, "group", row));
  const group = DEVICES[device].groups[id - 1];
  const { mismatch, proof, timing, phase, output } = details || /** @type {Details} */ ({});
  const patterns = (mismatch && mismatch.patterns) || [];
  return h("div.card.result",
    h("p.outcome", statusBadge(device, row),
      h("span", details ? details.reason : resultAt(device, "reason", row))),
    patterns.length > 0 && h("ul", patterns.map(({ text }) => h("li", text))),
    mismatch && mismatchFacts(mismatch),
    definitions([
      ["Group", group && linkToCases(device, { group: id },
        h("a", `${group.title} (${counted(group.cases, "case")})`))],
      ["Pattern", !details && resultAt(device, "pattern", row)],
      ["Change", changeInWords(device, row)],
      ["Kind of skip", resultAt(device, "skip_kind", row)],
      ["Kernel that ran", resultAt(device, "chosen_kernel", row)],
      ["Phase", phase],
      ["Expected outputs", proof && `${percent(proof.saturated)} saturated, ` +
        `${percent(proof.constant)} constant, ` +
        `${percent(proof.two_answers)} with two accepted answers`],
      ["Time of one run", timing && timingInWords(timing)],
    ]),
    output && [h("h3", "The worker's last output"), h("pre", output)],
    group && !details && notice("warn", "To stay small, this page leaves out this failure's " +
      `details. They are in ${DEVICES[device].slug}/results.json; the rerun below shows them too.`),
    DEVICES[device].fault &&
      notice("warn", `The fault ${DEVICES[device].fault} was planted on purpose.`));
}

/** @param {number} device @param {number} row @param {Details | undefined} details */
function commandsSection(device, row, details) {
  const name = caseNames()[row];
  const before = details && details.needs_case;
  const both = before && /^\w[\w.-]*$/.test(before) && `${before} ${name} --in-order --jobs 1`;
  const failed = outcomesOf(device)[row] === FAILED;
  return section("Commands for this case",
    ["Dump writes the tensors for NumPy.",
      failed && " Shrink finds the smallest case that still fails, and writes a reproducer."],
    h("div.card.commands", commandLine("Rerun", commandFor(device, "run", both || name)),
      commandLine("Dump", commandFor(device, "dump", name)),
      failed && commandLine("Shrink", commandFor(device, "shrink", name))));
}

/** @param {number} row */
function facetsSection(row) {
  const chips = [...FACETS.keys()].map((key) => {
    const value = valueAt(facetColumn(key), row);
    return value && linkTo({ view: "cases", [`f.${key}`]: value },
      h("a.chip", h("span.muted", `${facetLabel(key)} `), value));
  });
  return section("Facets", "Click one to list the cases that share it.", h("p.tags", chips));
}

/** @param {number} row */
function neighbours(row) {
  const rows = matchingRows();
  const place = rows.indexOf(row);
  const step = (/** @type {number} */ by, /** @type {string} */ text) =>
    place >= 0 && rows[place + by] !== undefined &&
    linkWith({ case: caseNames()[rows[place + by]] },
      having({ id: `case-${text.toLowerCase()}` }, h("a.button", text)));
  return h("nav.pager.spread", linkWith({ case: null, on: null }, h("a", "← Cases")),
    h("span.tags", step(-1, "Previous"), step(1, "Next")));
}

function detailView() {
  const row = findRow(param("case"));
  if (row < 0) {
    return [heading("No such case", ["This page does not list ", caseName(param("case")), "."]),
      leftOutNotice()];
  }
  const present = [...DEVICES.keys()].filter((index) => outcomesOf(index)[row] !== ABSENT);
  const asked = present.find((index) => DEVICES[index].slug === param("on"));
  const device = asked === undefined ? tellingDevice(row, present) : asked;
  /** @type {Details | undefined} */
  const details = REPORT.details[device][row];
  const described = REPORT.details.map((own) => own[row]).find((own) => own && own.description);
  const mismatch = details && details.mismatch;
  return [
    neighbours(row),
    heading(caseName(param("case")), described && described.description),
    having({ "aria-label": "Drivers" }, h("nav.switch", present.map((index) =>
      linkWith({ on: DEVICES[index].slug },
        having({ id: `on-${index}`, "aria-current": String(index === device) },
          h("a", deviceTag(index), statusBadge(index, row))))))),
    resultCard(device, row, details),
    mismatch && h("div.figures", mapFigure(mismatch), channelFigure(mismatch),
      histogramFigure(mismatch)),
    mismatch && firstMismatches(mismatch),
    commandsSection(device, row, details),
    facetsSection(row),
  ];
}
