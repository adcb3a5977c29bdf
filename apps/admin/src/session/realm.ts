const KEY = 'workmate-company';

/** The company that this tab shows. A new tab begins with the one that was chosen last. */
export const realm = {
  current: sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY) ?? 'none',
  /** Its data may be on the screen. */
  isInUse: false,

  choose(companyId: string): void {
    this.current = companyId;
    for (const storage of [sessionStorage, localStorage]) storage.setItem(KEY, companyId);
  },

  /** Whether it is one of these. A page that has shown one company never turns into another's. */
  settleAmong(companyIds: string[]): boolean {
    if (companyIds[0] && !this.isInUse && !companyIds.includes(this.current)) this.choose(companyIds[0]);
    this.isInUse ||= companyIds.includes(this.current);
    return companyIds.includes(this.current);
  },
};

/** Loads the page anew, so that nothing of another person's or company's stays in memory. `path` never leads to another site. */
export function enter(companyId: string | undefined, path = '/'): void {
  if (companyId) realm.choose(companyId);
  const target = URL.parse(path, location.origin);
  const href = target?.origin === location.origin ? target.href : '/';
  // Going to the same address with a "#" would load nothing.
  if (href === location.href) location.reload();
  else location.replace(href);
}
