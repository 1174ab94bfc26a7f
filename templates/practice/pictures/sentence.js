// The sentence of the lessons, and its made-up vectors. The lessons' text quotes these numbers.

export const WORDS = ["The", "cat", "licked", "its", "paw"];
export const CAT = 1;
export const ITS = 3;
export const PAW = 4;

/** A matrix from text such as "1 2; 3 4". */
export function matrix(text) {
  return text.split(";").map((row) => row.trim().split(/ +/).map(Number));
}

export const X = matrix("-1 -1; 2 1; -2 1; 1 -1; 1 2");
export const Q = matrix("1 -1; 0 1; 2 0; 1 0; -1 1");
export const K = matrix("0 -1; 2 0; 0 2; -1 0; 1 -1");
export const V = matrix("1 1; 4 4; 0 3; 3 0; 6 1");
