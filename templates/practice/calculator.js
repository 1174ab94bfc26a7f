// A small calculator under the part that needs one. A phone has no room for a second app.

import { evaluate, UnreadableError } from "./arithmetic.js";
import { copy } from "./dom.js";

const KEPT = 6; // results that can be tapped, to use them again
const results = [];

function resultOf(typed) {
  const signs = { "−": "-", "×": "*", "÷": "/", "√": "sqrt", ",": "." };
  const text = typed.toLowerCase().replace(/[−×÷√,]/g, (sign) => signs[sign]);
  const unclosed = text.split("(").length - text.split(")").length;
  try {
    const value = evaluate(text + ")".repeat(Math.max(unclosed, 0))).toNumber();
    const rounded = Math.abs(value) < 0.1 ? value.toPrecision(4) : value.toFixed(4);
    return String(Number(rounded)).replace("-", "−");
  } catch (error) {
    if (error instanceof UnreadableError) return "";
    throw error;
  }
}

/** Let `button` open and close a calculator below `form`. */
export function wireCalculator(form, button) {
  let panel = null;
  button.addEventListener("click", () => {
    panel?.remove();
    panel = panel ? null : calculator();
    button.setAttribute("aria-expanded", Boolean(panel));
    if (!panel) return;
    form.after(panel);
    panel.querySelector("input").focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  });
}

function calculator() {
  const { panel, input, result, earlier } = copy("calculator");
  const show = () => {
    const value = resultOf(input.value);
    result.textContent = value && `= ${value}`;
    const keys = results.map(([sum, each]) => {
      const view = copy("earlier-result", { sum, value: each });
      view.key.value = each.startsWith("−") ? `(${each})` : each;
      return view.key;
    });
    earlier.replaceChildren(...keys);
  };
  const keep = () => {
    if (!resultOf(input.value)) return;
    results.push([input.value, resultOf(input.value)]);
    results.splice(0, results.length - KEPT);
    input.value = "";
  };
  const press = (key) => {
    const [start, end] = [input.selectionStart, input.selectionEnd];
    if (key === "=") keep();
    else if (key === "clear") input.value = "";
    else if (key === "back") input.setRangeText("", Math.max(start - (start === end), 0), end);
    else input.setRangeText(key, start, end, "end");
    show();
  };
  input.addEventListener("input", show);
  input.addEventListener("keydown", ({ key }) => key === "Enter" && press("="));
  panel.addEventListener("mousedown", (event) => event.target !== input && event.preventDefault());
  panel.addEventListener("click", ({ target }) => {
    const key = target.closest("button")?.value;
    if (key) press(key);
  });
  show();
  return panel;
}
