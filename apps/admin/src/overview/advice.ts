import { t } from '../language';

export interface Advice {
  cause: string;
  remedy: string;
  to: 'providers' | 'budgets' | 'bot' | 'conversations';
}

const ADVICE: [codes: RegExp, Advice['to'], cause: string, remedy: string][] = [
  [
    /key_rejected/,
    'providers',
    t('The model provider refuses the key', '模型服务拒绝了密钥'),
    t('Enter a valid key.', '请填写有效的密钥。'),
  ],
  [
    /out_of_credit/,
    'providers',
    t("The provider's account is out of credit", '模型服务的余额不足'),
    t('Top it up at the provider.', '请到模型服务处充值。'),
  ],
  [
    /model_unknown/,
    'bot',
    t('The provider does not know its model', '模型服务找不到它的模型'),
    t('Choose another model.', '请换一个模型。'),
  ],
  [
    /redirected|private_address/,
    'providers',
    t("The provider's address is not allowed", '模型服务的地址不可用'),
    t('Correct the address.', '请更正地址。'),
  ],
  [
    /^provider_/,
    'providers',
    t('The model provider is busy or down', '模型服务繁忙或不可用'),
    t('It usually passes. Test the model.', '通常会自行恢复，可以测试一下模型。'),
  ],
  [
    /^budget_/,
    'budgets',
    t('Work stopped at a budget', '工作因预算用完而暂停'),
    t('Raise the budget, and it can go on.', '提高预算后即可继续。'),
  ],
  [
    /^storage_/,
    'conversations',
    t("The company's storage ran out", '公司的存储空间不足'),
    t('An admin can free space under Storage.', '管理员可以在“存储空间”中清理。'),
  ],
  [
    /overflow|_limit|too_large|killed/,
    'conversations',
    t('A request was too large', '任务过大'),
    t('Ask for it in smaller parts.', '请把任务拆小一些。'),
  ],
  [
    /^runtime_|^connector_|^tier_|agent_(missing|garbage|version|logged_out|unreachable)/,
    'bot',
    t('Its runtime cannot be run', '它的运行时无法启动'),
    t('Choose an installed runtime.', '请选择已安装的运行时。'),
  ],
  [
    /unavailable|internal/,
    'conversations',
    t('A fault on the server', '服务器故障'),
    t('Tell the operator, whose log has the cause.', '请告知运营方，日志中有详细原因。'),
  ],
];

/** For the code of a failed turn. */
export function adviceOn(code: string): Advice {
  const [
    ,
    to = 'conversations',
    cause = t('The work broke off', '工作中途失败'),
    remedy = t("Ask again, or look at the turn's timeline.", '请重试，或查看该任务的时间线。'),
  ] = ADVICE.find(([codes]) => codes.test(code)) ?? [];
  return { cause, remedy, to };
}
