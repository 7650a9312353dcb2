// Reads a typed number as fitsheet.marking.typed.read_number does, with its patterns. One table of cases tests both.
const PATTERNS = Object.fromEntries(Object.entries(DATA.reader.patterns).map(([name, text]) => [name, RegExp(text)]));

// Every meaning of the text, as {value, percent}, the likeliest first. None if it is unreadable.
function readNumber(typed) {
  if ([...typed].length > DATA.reader.longest) return [];
  const text = plainText(typed);
  const match = !/[<>!] ?=/.test(text) && PATTERNS.number.exec(text.replace(PATTERNS.label, ""));
  if (!match) return [];
  const [, minus, digits, exponent, divisor, percent, unit] = match;
  if (unit && (!PATTERNS.unit.test(unit) || PATTERNS.notUnit.test(unit))) return [];
  if (Math.abs(exponent ?? 0) > DATA.reader.largestExponent) return [];
  const tops = exponent ? spellings(digits).slice(0, 1).map((top) => `${top}e${exponent}`) : spellings(digits);
  const values = tops.flatMap((top) => spellings(divisor ?? "1").map((bottom) => Number(top) / Number(bottom)));
  return [...new Set(values)]
    .filter(Number.isFinite)
    .map((value) => ({ value: minus ? -value : value, percent: Boolean(percent) }));
}

function plainText(typed) {
  return typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^$&")
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\u0300-\u036f\u200b-\u200f\u202a-\u202e\u2060\ufeff]/g, "")
    .replace(/[−‐‒–—]/g, "-")
    .replace(/⁄/g, "/")
    .replace(/’/g, "'")
    .replace(/\s+/g, " ")
    .replace(/^ |[.; ]+$/g, "");
}

function spellings(digits) {
  const found = PATTERNS.decimal.test(digits) ? [digits.replace(",", ".")] : [];
  const grouped = PATTERNS.grouped.exec(digits);
  return grouped ? [...found, `${grouped[1].replace(/[^0-9]/g, "")}.${grouped[3] ?? "0"}`] : found;
}

// The verdict on an answer, and a named mistake's feedback, from the ranges that were worked out with the page.
function lookUp(table, typed) {
  if (!typed.trim()) return { verdict: "blank" };
  if ("option" in table) return { verdict: typed === table.option ? "correct" : "wrong", says: table.feedback[typed] };
  const values = readNumber(typed).map(({ value, percent }) =>
    percent ? Number((value / table.percent).toPrecision(15)) : value,
  );
  if (!values.length) return { verdict: "unreadable" };
  const holds = ([low, high]) => values.some((value) => low <= value && value <= high);
  if (table.accept.some(holds)) return { verdict: "correct" };
  const distance = (mistake) => Math.min(...values.map((value) => Math.abs(value - mistake.at)));
  const [nearest] = table.mistakes.filter(({ range }) => holds(range)).sort((a, b) => distance(a) - distance(b));
  return { verdict: "wrong", says: nearest?.says };
}
