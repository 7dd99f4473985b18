const CAPITALS = /^(?:(?:UN)?LICEN[SC]E|COPYING|NOTICE)(?:-[\w.-]+|\.[A-Z\d][\w.-]*)?(?:\.(?:md|txt|rst))?$/;
/** In lower case, only names that an agent or a command would not have. */
const ANY_CASE =
  /^(?:(?:un)?licen[sc]e(?:-(?:mit|apache|bsd|isc|mpl|[al]?gpl)[\w.-]*)?(?:\.(?:md|txt|rst))?|(?:copying|notice)(?:\.txt)?)$/i;

/** LICENSE, licence.txt or LICENSE-MIT, but not license-checker.md. */
export function isLicenceName(name: string): boolean {
  return CAPITALS.test(name) || ANY_CASE.test(name);
}
