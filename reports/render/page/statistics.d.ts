// What `compile` adds to the data of types.d.ts.

interface Product {
  form: string;
  claim: string;
  pipelines: number;
  with_machine_code: number;
  with_instruction: number;
  lost: number;
  text: string;
}

interface StatisticTotal {
  name: string;
  higher_is_better: boolean;
  total: number;
  before?: number;
  after?: number;
  better?: number;
  worse?: number;
  too_much?: number;
}

interface Statistics {
  pipelines: number;
  seconds: number;
  compared: number;
  products: Product[];
  totals: StatisticTotal[];
}

interface Device {
  statistics?: Statistics;
}

interface Pipeline {
  name: string;
  example?: string;
  seconds: number;
  products?: string[];
  instructions?: string[];
  // These two are in the order of the device's totals.
  statistics: (number | null)[];
  before?: (number | null)[];
}

interface ReportData {
  pipelines: Pipeline[][];
}
