// This browser's name at the table, which is the key to its seat and its secret rolls.

const COOKIE = "dicelens-seat";
const YEAR_S = 365 * 24 * 3600;

/** It is a cookie because those know no ports, so a table on another port finds it too. */
function takeSeat() {
  const brought = new URLSearchParams(location.hash.slice(1)).get("seat"); // from the plain page
  const kept = document.cookie.match(`(?:^|; )${COOKIE}=([^;]*)`)?.[1];
  const names = [brought, tabsOwnName(), kept, crypto.getRandomValues(new Uint32Array(4)).join("-")];
  const name = names.find((each) => /^[\w-]{1,64}$/.test(each ?? ""));
  document.cookie = `${COOKIE}=${name}; Max-Age=${YEAR_S}; Path=/; SameSite=Lax`;
  return name;
}

/** The first release named each tab, and one that is still open may hold secret rolls. */
function tabsOwnName() {
  try {
    return sessionStorage.seat;
  } catch {
    return null; // the browser stores nothing for this site
  }
}

export const seat = takeSeat();
