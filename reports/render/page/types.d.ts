// The data that html.c puts in the page. docs/formats.md describes the members of results.json.

type Child = Node | string | null | undefined | false | Child[];
type Params = Record<string, string | number | null>;

interface Verdict {
  verdict: string;
  reason: string;
  scope?: { sentences: string[] };
}

interface Group {
  title: string;
  cases: number;
  expected: number;
  shared: Record<string, string>;
  evidence: string[];
  example: string;
  construct?: string;
  possible_construct?: string;
}

interface Against {
  source: string | null;
  driver_version: string;
  label: string;
  started: string;
  regression: number;
  loss: number;
  slowdown: number;
  fix: number;
  added_failure: number;
  vanished: number;
  vanished_names: string[];
}

interface Expectations {
  baselines: string[];
  flakes: string[];
  skips: string[];
  unmatched: { file: string; line: number; text: string }[];
}

interface Device {
  slug: string;
  label: string | null;
  release: string | null;
  suite: string | null;
  suite_version: number;
  seed: number | string;
  started: string | null;
  wall_seconds: number;
  selection: { count: number; hash: string };
  must_pass: { count: number; hash: string };
  merged_shards?: { count: number; present: number[] };
  spirv_hash: string | null;
  backend?: { name: string | null; version: string | null };
  manifest: string | null;
  fault: string | null;
  device: {
    name?: string;
    driver_name?: string;
    driver_version?: string;
    driver_info?: string;
    api_version?: string;
    type?: string;
    vendor_id?: number;
    device_id?: number;
    features?: string[];
  };
  expectations: Expectations | null;
  against?: Against;
  problems: string[];
  notes: string[];
  counts: Record<string, number>;
  conformance: Verdict;
  gate: Verdict;
  groups: Group[];
  coverage: { skips: { kind: string; reason: string; cases: number }[]; weak: number };
  // These three are already quoted for the shell.
  again: string;
  program: string;
  options: string;
  data: string;
}

interface Mismatch {
  stage?: number;
  stages?: number;
  op?: string;
  tensor?: string;
  shape?: number[];
  elements?: number;
  wrong?: number;
  largest_error?: number;
  first_offset?: number;
  patterns?: { id: string; text: string }[];
  first?: { at: number[]; lo: number | string; hi: number | string; actual: number | string }[];
  histogram?: { label: string; count: number }[];
  map?: { rows: number; columns: number; counts: number[] };
  channels?: { per_bin: number; counts: number[] };
}

interface Details {
  name: string;
  reason: string;
  seconds: number;
  description?: string;
  phase?: string;
  output?: string;
  needs_case?: string;
  proof?: { saturated: number; constant: number; two_answers: number };
  mismatch?: Mismatch;
  timing?: Timing;
}

interface Timing {
  median_seconds: number;
  lower_quartile_seconds: number;
  upper_quartile_seconds: number;
  spread: number;
  gmac_per_second: number;
  gb_per_second: number;
  clock: string;
}

interface TimedCase extends Timing {
  name: string;
  kernel: string;
  chosen_kernel?: string;
  median_before?: number;
  slowdown?: boolean;
}

interface PackedColumn {
  values: string[];
  runs: string;
}

interface Column {
  values: string[];
  cells: Uint16Array | Uint32Array;
}

interface ReportData {
  gate: number;
  devices: Device[];
  bench: { devices: { cases: TimedCase[] }[] } | null;
  table: {
    count: number;
    total: number;
    names: string;
    facets: Record<string, PackedColumn>;
    results: Record<string, PackedColumn>[];
  };
  details: Record<string, Details>[];
}
