// The first step of a lesson: a guess, then the picture that tests it, then what follows from it.

import { absorbDoubleTap, onPress, slotsOf } from "./dom.js";
import { showPicture } from "./picture.js";
import { PICTURES } from "./pictures/table.js";
import { lessonRecord } from "./progress.js";
import { save } from "./storage.js";

/** Bring to life the markup of idea.html, which is in `root`. `onward` has the buttons below it. */
export function showIdea(root, lesson, onward) {
  const view = slotsOf(root);
  const picture = PICTURES[lesson.picture];
  const options = [...(view.options?.children ?? [])];
  const guessed = () => options[lessonRecord(lesson).guess];

  const show = () => {
    const isOpen = !view.guess || Boolean(guessed());
    const isTested = isOpen && (!view.guess || !picture || lessonRecord(lesson).tested === true);
    const record = lessonRecord(lesson);
    record.read ||= isTested;
    const canMove = isOpen || record.read; // skipping the guess frees the picture too
    view.controls.hidden = !canMove;
    view.after.hidden = onward.next.hidden = !record.read;
    onward.skip.hidden = record.read;
    root.dataset.stage = isTested ? "tested" : canMove ? "open" : "new";
    if (!view.guess) return;
    view.guess.hidden = isOpen;
    view.testing.hidden = !isOpen || isTested;
    view.verdict.hidden = !isTested;
    if (!isOpen) return;
    const isRight = guessed().hasAttribute("data-right");
    view.verdict.dataset.state = isRight ? "right" : "self";
    view.headline.textContent = isRight ? "You guessed right." : "Not what you guessed.";
    for (const slot of [view.yours, view.yoursAgain])
      slot.replaceChildren(guessed().firstChild.cloneNode(true));
    view.yoursAgain.parentElement.hidden = isRight;
  };
  const remember = (changes) => {
    Object.assign(lessonRecord(lesson), changes);
    show();
    save();
  };
  onPress(onward.skip, () => {
    absorbDoubleTap();
    remember({ read: true });
    view.after.focus({ preventScroll: true });
  });

  if (picture) {
    const { say, state: goal } = picture.experiment;
    const change = showPicture(picture, view.frame, view.controls, (state) => {
      const isThere = Object.entries(goal).every(([name, value]) => state[name] === value);
      if (isThere && !lessonRecord(lesson).tested) remember({ tested: true });
    });
    if (view.guess) {
      view.say.textContent = say;
      view.further.textContent = picture.further;
      onPress(view.showMe, () => {
        change(goal);
        view.verdict.focus({ preventScroll: true });
      });
    }
  }
  options.forEach((option, guess) => {
    onPress(option, () => {
      absorbDoubleTap();
      remember({ guess, tested: false });
      (picture ? view.testing : view.verdict).focus({ preventScroll: true });
      view.stage.scrollIntoView({ block: "nearest" });
    });
  });
  show();
}
