// What the browser keeps: progress by question, and the exercise in hand. Without storage both last until closing.
const store = {
  kept: new Map(),
  works: true,

  name: (what) => `fitsheet-practice-1:${what}:${DATA.title}`,

  read(what) {
    let text = null;
    try {
      text = localStorage.getItem(this.name(what));
    } catch {
      this.works = false;
    }
    try {
      return (this.works ? JSON.parse(text) : this.kept.get(what)) ?? {};
    } catch {
      return {};
    }
  },

  write(what, value) {
    this.kept.set(what, value);
    try {
      localStorage.setItem(this.name(what), JSON.stringify(value));
    } catch {
      this.works = false;
    }
  },
};

// By question id, each with tried, right and recent. Whatever else the storage holds is ignored.
function readProgress() {
  const sound = ([, entry]) => Number.isInteger(entry?.tried + entry?.right) && Array.isArray(entry.recent);
  return Object.fromEntries(Object.entries(store.read("progress")).filter(sound));
}

function recordOutcome(question, right) {
  const progress = readProgress();
  const old = progress[question] ?? { tried: 0, right: 0, recent: [] };
  const recent = [...old.recent, right].slice(-DATA.weights.last);
  store.write("progress", { ...progress, [question]: { tried: old.tried + 1, right: old.right + right, recent } });
}

function weakTopic() {
  const progress = readProgress();
  const weightOf = (question) => {
    const misses = progress[question]?.recent.filter((right) => !right).length;
    return DATA.weights.byMisses[misses] ?? DATA.weights.untried;
  };
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const weights = DATA.topics.map(({ questions }) => sum(questions.map(weightOf)) / questions.length);
  let luck = Math.random() * sum(weights);
  return Math.max(0, weights.findIndex((weight) => (luck -= weight) < 0));
}
