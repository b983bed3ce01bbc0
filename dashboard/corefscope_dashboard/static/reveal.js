// Brings a list of evidence into view when a click elsewhere on the page changes what it holds.

const SETTLING = 200; // Milliseconds for the list to take its height.

export default function ({ parentElement: host, data: { asked } }) {
  if (asked && asked !== host.asked) {
    const list = host.closest(".st-key-evidence");
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    setTimeout(() => list?.scrollIntoView({ block: "nearest", behavior: still ? "auto" : "smooth" }), SETTLING);
  }
  host.asked = asked;
}
