export function linkTo(workspace: string, tab: 'files' | 'file' | 'edit' | 'history', path = ''): string {
  return `/workspaces/${workspace}/${tab}${path && `?${new URLSearchParams({ path }).toString()}`}`;
}

export const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

export const folderOf = (path: string): string => path.split('/').slice(0, -1).join('/');

export const nameIn = (path: string): string => path.split('/').at(-1) ?? '';
