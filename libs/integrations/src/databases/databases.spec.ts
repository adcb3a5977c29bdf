import { addressOf, readConnectionString } from './address.js';
import { writingGrants } from './mysql.js';

it.each([
  ['postgresql://DB.example/shop/', { url: 'postgres://db.example:5432/shop' }],
  [
    'postgresql+psycopg2://ann:p%40ss@db.example:6432/shop',
    { url: 'postgres://db.example:6432/shop', user: 'ann', password: 'p@ss' },
  ],
  [
    'jdbc:mariadb://db.example/shop?user=ann&ssl-mode=REQUIRED&useUnicode=true',
    { url: 'mysql://db.example:3306/shop?sslmode=require', user: 'ann' },
  ],
])('reads %s', (typed, read) => expect(readConnectionString(typed)).toEqual(read));

it('checks the certificate unless told otherwise, and guesses at no other mode', () => {
  expect(addressOf('mysql://db.example:3306/%E5%BA%93')).toEqual({
    dialect: 'mysql',
    host: 'db.example',
    port: 3306,
    database: '库',
    tls: 'verify-full',
  });
  expect(addressOf('postgres://[2001:db8::1]:5432/shop').host).toBe('2001:db8::1');
  expect(() => readConnectionString('postgres://db.example/shop?sslmode=prefer')).toThrow('sslmode can be');
});

it('finds the rights to write among the grants of MySQL and MariaDB', () => {
  const reading = [
    "GRANT USAGE ON *.* TO `ann`@`%` IDENTIFIED BY PASSWORD '*2470C0C06DEE'",
    'GRANT SELECT (`a, INSERT`, `b ON c`), SHOW VIEW ON `shop`.`stock` TO `ann`@`%`',
    'GRANT `readers`@`%` TO `ann`@`%`',
  ];
  expect(writingGrants(reading)).toEqual([]);
  expect(
    writingGrants([
      'GRANT SELECT (`a`), UPDATE (`b`) ON `shop`.* TO `ann`@`%` WITH GRANT OPTION',
      'GRANT BACKUP_ADMIN,SYSTEM_USER ON *.* TO `ann`@`%`',
    ]),
  ).toEqual(['UPDATE', 'GRANT OPTION', 'BACKUP_ADMIN', 'SYSTEM_USER']);
});
