import { counted, type Summary } from '#libs/custody';

export function contentsOf({ tenants, workspaces, attachments, rows }: Summary): string {
  return [
    counted(tenants, 'company', 'companies'),
    counted(workspaces, 'workspace'),
    counted(attachments, 'attachment'),
    counted(rows, 'row'),
  ].join(', ');
}

export function gapsOf({ missingWorkspaces, missingAttachments }: Summary): string[] {
  const erased = missingAttachments.length;
  return [
    ...missingWorkspaces.map(
      ({ tenantId, id }) =>
        `Not whole, as it could not be read: the repository in tenants/${tenantId}/workspaces/${id}`,
    ),
    ...(erased > 0 ? [`Not in it: ${counted(erased, 'attachment')}, erased meanwhile or missing from the disk.`] : []),
  ];
}
