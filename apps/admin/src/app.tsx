import { lazy, type ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { realm } from './session/realm';
import { useSession } from './session/session';

const SignIn = lazy(() => import('./entrance/sign-in'));
const Shell = lazy(() => import('./shell/shell'));

const ENTRANCES = {
  '/start': lazy(() => import('./entrance/first-start')),
  '/invite/:code': lazy(() => import('./entrance/invitation')),
  '/sign-in': SignIn,
  '/sign-up': lazy(() => import('./entrance/sign-up')),
  '/reset': lazy(() => import('./entrance/reset')),
};

/** Someone who is not signed in is asked to at the address that they wanted, and then stays there. */
function Inside(): ReactNode {
  const { companies, operator } = useSession();
  return realm.settleAmong(companies.map(({ id }) => id)) || (operator && !realm.isInUse) ? <Shell /> : <SignIn />;
}

export function App(): ReactNode {
  return (
    <Switch>
      {Object.entries(ENTRANCES).map(([path, Entrance]) => (
        <Route key={path} path={path}>
          <Entrance />
        </Route>
      ))}
      <Route>
        <Inside />
      </Route>
    </Switch>
  );
}
