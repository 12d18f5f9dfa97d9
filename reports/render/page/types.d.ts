// The data that html.c puts in the page. docs/formats.md describes the members of results.json.

type Child = Node | string | null | undefined | false | Child[];
type Params = Record<string, string | number | null>;

interface Verdict {
  verdict: string;
  reason: string;
  scope?: { sentences: string[] };
}

interface Conformance extends Verdict {
  kernels: { ran: number; failed: number };
  compiler_tests: { ran: number; failed: number };
}

/** Where the reader was in a view. Elements are given by their order in it. */
interface Place {
  top: number;
  focus: number;
  lefts: number[];
  open: boolean[];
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
  checked: boolean;
  unsteady: boolean;
  smallest?: string;
  message?: string;
  // From html.c: how many of its cases fail the gate, and what to run next.
  failing: number;
  verb: string;
  command: string;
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
  partial: boolean;
  unselected: number | null;
  vanished: number;
  vanished_names: string[];
  lost_devices: string[];
  notes: string[];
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
  backend_library: string | null;
  shard: { index: number; count: number } | null;
  ops: string[];
  command: string[];
  manifest: string | null;
  repeat: number;
  compile_only?: boolean;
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
  conformance: Conformance;
  gate: Verdict;
  groups: Group[];
  coverage: {
    facets: { op?: Record<string, Record<string, number>> };
    skips: { kind: string; reason: string; cases: number }[];
    weak: number;
  };
  // From html.c. Commands and their parts are already quoted for the shell.
  caveats: string[];
  earlier_run?: string;
  salt: number;
  files: Record<string, string>;
  command_line: string;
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
  floats?: boolean;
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
  layer?: string;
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
  layer?: string;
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
  // Where the page was written, as the user named it.
  folder: string;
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
  descriptions: { count: number; sentences: string[]; rows: string };
}
