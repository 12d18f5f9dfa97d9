// How the run was made.

/** @param {number | undefined} id */
function hexadecimal(id) {
  return `0x${Number(id).toString(16).padStart(4, "0")}`;
}

/** @param {Device} device @returns {[string, Child][]} */
function identityTerms(device) {
  const { driver_info: info, api_version: api, type, vendor_id: vendor } = device.device;
  const backend = device.backend || { name: null, version: null };
  return [
    ["Driver", [driverName(device), info].filter(Boolean).join(" · ")],
    ["Device", Boolean(type || vendor) && `${type || "other"}, vendor ${hexadecimal(vendor)}, ` +
      `device ${hexadecimal(device.device.device_id)}${api ? `, Vulkan ${api}` : ""}`],
    ["Label", device.label],
    ["Kernels", [backend.name, backend.version].filter(Boolean).join(" ")],
  ];
}

/** @param {Device} device @returns {[string, Child][]} */
function methodTerms(device) {
  const { selection, must_pass: mustPass, merged_shards: shards, suite_version: version } = device;
  const { shard } = device;
  const started = device.started && device.started.replace("T", " ").replace("Z", " UTC");
  return [
    ["Selection", [device.suite && `${device.suite}@${version}, `,
      `${counted(selection.count, "case")}${shard ? " in all shards" : ""}, hash `,
      h("code", selection.hash)]],
    ["Must-pass list", [`standard@${version}, ${counted(mustPass.count, "case")}, hash `,
      h("code", mustPass.hash)]],
    [device.backend_library ? "Code hash" : "SPIR-V hash",
      device.spirv_hash && h("code", device.spirv_hash)],
    ["Seed", String(device.seed)],
    ["Shards", shards && `${shards.present.length} of ${shards.count} merged`],
    ["Run", [started, `${duration(device.wall_seconds)}${shards ? " over all shards" : ""}`,
      device.release && `qconform ${device.release}`].filter(Boolean).join(", ")],
  ];
}

/** @param {Expectations | null} expectations @returns {[string, Child][]} */
function expectationTerms(expectations) {
  if (!expectations) {
    return [];
  }
  const { baselines, flakes, skips, unmatched } = expectations;
  const lines = unmatched.map(({ file, line, text }) => `${file}:${line}: ${text}`);
  return [["Baselines", baselines.join(", ")], ["Flakes", flakes.join(", ")],
    ["Skips", skips.join(", ")],
    ["Lines that match no case", lines.length > 0 && h("pre", lines.join("\n"))]];
}

/** @returns {[string, Child][]} */
function verdictTerms() {
  return [
    ["Conformance", "Whether the results are right. It passes if the whole must-pass list, the " +
      "suite “standard”, ran with the suite's own data and nothing failed. Cases may be skipped " +
      "only for a feature or a limit that the device lacks; at least half of the list must " +
      "pass, and so must a case of each operation. No failure is excused. “Incomplete” means " +
      "that nothing failed, but too little ran."],
    ["Gate", "Whether the results are what the tester expected, which is the check that a build " +
      "system uses. It passes if each failure is listed as known or, in a comparison, if nothing " +
      "is worse than in the earlier run. A passed gate is no claim of conformance."],
  ];
}

/** @returns {[string, Child]} */
function toleranceTerm() {
  return [
    "Tolerance", "Every element of every output is compared with the range of answers that the " +
      "Vulkan specification allows, worked out on the CPU. Integer steps have one right answer. " +
      "A float step may round either way, so a result within a few units in the last place of a " +
      "tie may take either side; one step of error anywhere else is a failure. Outputs are " +
      "filled with wrong values beforehand and lie between guard bands, so an unwritten element " +
      "or a stray write fails too.",
  ];
}

function contentsSection() {
  const failures = DEVICES.reduce((sum, device) => sum + failureCount(device), 0);
  const detailed = REPORT.details.reduce((sum, own, device) =>
    sum + Object.keys(own).filter((row) => outcomesOf(device)[Number(row)] === FAILED).length, 0);
  return section("What this page holds",
    `It lists ${number(ROWS)} of ${counted(REPORT.table.total, "case")}` +
    (failures ? `, and details for ${number(detailed)} of ${counted(failures, "failure")}` : "") +
    ". Each driver's results.json has everything, with each case's time and how much it proves.");
}

function runView() {
  return [
    heading("How the run was made", null),
    DEVICES.map((device, index) => h("article.card.method",
      h("h2", DEVICES.length > 1 && deviceKey(index), deviceName(device)),
      remarks(device),
      definitions([...identityTerms(device), ["Manifest", device.manifest],
        ["Features", device.device.features &&
          h("span.tags", device.device.features.map((feature) => h("span.chip", feature)))],
        ...methodTerms(device), ...expectationTerms(device.expectations),
        ["Compared with", device.earlier_run], ["Folder", device.slug],
        [device.merged_shards ? "Command of one shard" : "Command",
          device.command_line && commandCode(device.command_line)]]),
      device.again && commandLine("Run again", device.again))),
    section("What the verdicts mean", null,
      h("div.card", definitions([...verdictTerms(), toleranceTerm()]))),
    contentsSection(),
  ];
}
