import type { Letter } from '#libs/foundation';

// Nothing tells which language a new reader has, so each letter is in both.

export function invitationLetter(to: string, company: string, url: string): Letter {
  return {
    to,
    subject: `Join ${company} on Workmate · 邀请你加入`,
    text: [
      `You are invited to "${company}" on Workmate. This link works once, for 14 days:`,
      `你受邀加入 Workmate 上的“${company}”。以下链接 14 天内有效，仅可使用一次：`,
      url,
    ].join('\n\n'),
  };
}

export function resetLetter(to: string, url: string): Letter {
  return {
    to,
    subject: 'Choose a new Workmate password · 重置密码',
    text: [
      'This link lets you choose a new password. It works once, for an hour. If you did not ask for it, do nothing.',
      '通过以下链接可设置新密码，一小时内有效，仅可使用一次。如非本人操作，请忽略本邮件。',
      url,
    ].join('\n\n'),
  };
}
