// One answer box. `state` is stored: what is typed, whether that has been checked, and how many hints are shown.
class Box {
  constructor(element, state) {
    Object.assign(this, { element, state });
    this.table = JSON.parse(element.dataset.lookup);
    this.name = element.querySelector("[aria-label]").getAttribute("aria-label");
    this.inputs = [...element.querySelectorAll("input")];
    this.hints = [...element.querySelectorAll(".hint")];
    for (const input of this.inputs) {
      if (input.type === "radio") input.checked = input.value === state.typed;
      else input.value = state.typed;
    }
  }

  get mark() {
    return this.state.checked ? lookUp(this.table, this.state.typed) : {};
  }

  get revealed() {
    return this.state.hints >= this.hints.length;
  }

  get settled() {
    return this.revealed || this.mark.verdict === "correct";
  }

  get message() {
    const { verdict, says } = this.mark;
    return [DATA.words[verdict] ?? DATA.words.page[verdict], says].filter(Boolean).join(" ");
  }

  show() {
    const { verdict = "" } = this.mark;
    this.element.dataset.verdict = verdict;
    this.element.querySelector(".verdict").textContent = this.message;
    this.element.querySelector("[type=text]")?.setAttribute("aria-invalid", ["wrong", "unreadable"].includes(verdict));
    const shown = this.hints.slice(0, this.state.hints);
    // The numbers repeat the formula.
    const repeated = shown.some((hint) => hint.dataset.rung === "numbers") ? "formula" : "";
    for (const hint of this.hints) hint.hidden = !shown.includes(hint) || hint.dataset.rung === repeated;
  }
}

// One question with its boxes. It counts in the progress once: when it is all right, or at the first slip.
class Part {
  constructor(element, state) {
    Object.assign(this, { element, state });
    this.boxes = [...element.querySelectorAll(".box")].map(
      (box) => new Box(box, (state.boxes[box.dataset.id] ??= { typed: "", checked: false, hints: 0 })),
    );
  }

  get open() {
    return this.boxes.find((box) => !box.settled);
  }

  boxOf(input) {
    return this.boxes.find((box) => box.inputs.includes(input));
  }

  count(right) {
    if (!this.state.counted) recordOutcome(this.element.dataset.question, right);
    this.state.counted = true;
  }

  // Returns what to tell a screen reader. Empty boxes are passed over, unless all that is left is empty.
  check() {
    const open = this.boxes.filter((box) => !box.settled);
    const filled = this.boxes.filter((box) => box.state.typed.trim());
    const checked = open.length && !open.some((box) => filled.includes(box)) ? open.slice(0, 1) : filled;
    for (const box of checked) box.state.checked = true;
    if (checked.some((box) => box.mark.verdict === "wrong")) this.count(false);
    else if (!this.open) this.count(true);
    return checked.map((box) => `${box.name}: ${box.message}`).join(" ");
  }

  // Returns the hint that has been added.
  hint() {
    const box = this.open;
    if (!box) return null;
    box.state.hints += 1;
    if (box.revealed) this.count(false);
    return box.hints[box.state.hints - 1];
  }

  show() {
    for (const box of this.boxes) box.show();
    const { open } = this;
    const button = this.element.querySelector("[data-do=hint]");
    const last = open && open.state.hints === open.hints.length - 1;
    button.textContent = DATA.words.page[last ? "show_result" : "hint"];
    button.setAttribute("aria-disabled", !open);
    this.element.querySelector(".conclusion").hidden = Boolean(open);
    this.element.classList.toggle("solved", this.boxes.every((box) => box.mark.verdict === "correct"));
  }
}
