// What a student has done. It stays in this browser, and is sent nowhere.

const nothing = () => ({ steps: {}, predictions: {}, answers: {}, name: "", sheet: 1, last: null });

export class Progress {
  /** The students' copy marks no answers, so it keeps its own record. */
  constructor(marksAnswers) {
    this.marksAnswers = marksAnswers;
    this.key = marksAnswers ? "rarity-course" : "rarity-course-students";
    this.saved = nothing();
    this.isKept = true;
    this.load();
  }

  load() {
    try {
      if (this.isKept) this.saved = { ...nothing(), ...JSON.parse(localStorage.getItem(this.key)) };
    } catch {
      // What cannot be read is written anew with the next change.
    }
  }

  /** It reads first, because another tab may have written. Without storage, the work lasts until the page closes. */
  change(edit) {
    this.load();
    edit(this.saved);
    try {
      localStorage.setItem(this.key, JSON.stringify(this.saved));
    } catch {
      this.isKept = false;
    }
  }

  clear() {
    this.change((saved) => Object.assign(saved, nothing()));
  }

  visit(lesson, step) {
    this.change((saved) => {
      saved.steps[`${lesson.key} ${step}`] = true;
      saved.last = { lesson: lesson.key, step };
    });
  }

  hasSeen(lesson, step) {
    return Boolean(this.saved.steps[`${lesson.key} ${step}`]);
  }

  stepsSeen(lesson) {
    return lesson.steps.filter((_, place) => this.hasSeen(lesson, place + 1)).length;
  }

  /** Only the first prediction counts. */
  predict(lesson, step, isCorrect) {
    this.change((saved) => (saved.predictions[`${lesson.key} ${step}`] ??= isCorrect));
  }

  predictions(lesson) {
    const all = lesson.steps.map((_, place) => this.saved.predictions[`${lesson.key} ${place + 1}`]);
    return all.filter((each) => each !== undefined);
  }

  /** The first answer is kept beside the last, because the solution is shown after it. Unmarked, `isCorrect` is null. */
  answer(id, text, isCorrect) {
    this.change((saved) => {
      const last = { text, isCorrect };
      saved.answers[id] = { first: saved.answers[id]?.first ?? last, last };
    });
  }

  answerTo(id) {
    return this.saved.answers[id];
  }

  /** The numbers of the sheets on which an exercise of this lesson is answered. */
  sheetsOf(lesson) {
    const ids = Object.keys(this.saved.answers).map((id) => id.split(" "));
    const sheets = ids.filter(([key]) => key === lesson.key).map(([, sheet]) => Number(sheet));
    return [...new Set(sheets)].filter(Boolean).sort((a, b) => a - b);
  }

  /** How many of the lesson's exercises are solved, on any sheet. An answer that is not marked counts too. */
  solved(lesson) {
    const counts = (given) => given && given.last.isCorrect !== false;
    const isSolved = ({ draw }) =>
      this.sheetsOf(lesson).some((sheet) => counts(this.answerTo(`${lesson.key} ${sheet} ${draw}`)));
    return lesson.exercises.filter(isSolved).length;
  }

  isDone(lesson) {
    return this.stepsSeen(lesson) === lesson.steps.length && this.solved(lesson) === lesson.exercises.length;
  }
}
