// What the browser keeps between visits. It may refuse, and what it gives back may be anything.

type Area = "localStorage" | "sessionStorage";

export function recall(key: string, area: Area = "localStorage"): unknown {
  try {
    return JSON.parse(window[area].getItem(`hornlet.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Says whether the value was kept. */
export function keep(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    window[area].setItem(`hornlet.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
