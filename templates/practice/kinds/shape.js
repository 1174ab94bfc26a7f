// The sizes of a tensor, as in 2 × 8 × 64. Its twin is quizgen/answers/kinds/matrix.py.

import { matrix } from "./matrix.js";

export const shape = {
  ...matrix,
  spaced: (text) => text.replace(/[x*·,]|by/g, " "),
};
