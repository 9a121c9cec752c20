const component = (name, props, ...lines) =>
  `export function ${name}(${props}) {\n  return (\n${lines.map((line) => `    ${line}\n`).join("")}  );\n}\n`;
const routine = (signature, ...lines) =>
  `export ${signature} {\n${lines.map((line) => `  ${line}\n`).join("")}}\n`;

/** A small web shop without comments. Some files have the queries' everyday words, in another sense. */
export const SHOP = {
  "README.md": "# Shop\n\nInstall the packages, then start the development server.\n",
  "src/components/header.tsx": component(
    "Header",
    "{ links }",
    '<header className="site-header">',
    "  <Logo />",
    "  <Menu>{links.map((link) => <a href={link.href}>{link.label}</a>)}</Menu>",
    "</header>",
  ),
  "src/components/footer.tsx": component(
    "Footer",
    "{ year }",
    '<footer className="site-footer">',
    "  <small>Copyright {year}. All rights reserved.</small>",
    "</footer>",
  ),
  "src/components/avatar.tsx": component(
    "Avatar",
    "{ person, size }",
    "<img src={person.portrait} alt={person.name} width={size} height={size} />",
  ),
  "src/components/spinner.tsx": component(
    "Spinner",
    "{ busy }",
    '<div className="spinner" hidden={!busy} />',
  ),
  "src/components/rating.tsx": component(
    "Rating",
    "{ stars, reviews }",
    "<span>{stars} stars from {reviews.length} reviews</span>",
  ),
  "src/components/dialog.tsx": component(
    "Dialog",
    "{ title, onClose, children }",
    "<dialog open><h2>{title}</h2>{children}<button onClick={onClose}>Close</button></dialog>",
  ),
  "src/auth/login.ts": routine(
    "async function login(username, password)",
    "const account = await accounts.findByUsername(username);",
    'if (!(await verifyPassword(password, account.passwordHash))) throw new Error("Wrong password");',
    "return createSession(account);",
  ),
  "src/orders/cart.ts": routine(
    "function addToCart(cart, product, quantity)",
    "cart.items.push({ product, quantity });",
    "cart.subtotal += product.price * quantity;",
  ),
  "src/orders/refund.ts": routine(
    "async function refund(payment)",
    "await gateway.reverse(payment.id, payment.amount);",
    'payment.status = "refunded";',
  ),
  "src/orders/shipping.ts": routine(
    "function shippingRate(parcel, destination)",
    "const carrier = carriers.serving(destination);",
    "return carrier.freight(parcel.weight) + carrier.postage;",
  ),
  "src/orders/stock.ts": routine(
    "function updateStock(warehouse, sku, count)",
    "warehouse.levels.set(sku, count);",
    "if (count < warehouse.minimum) reorder(sku);",
  ),
  "src/reports/sales.ts": routine(
    "function bestSellers(sales, top)",
    "const revenue = groupBy(sales, (sale) => sale.product);",
    "return sortByRevenue(revenue).slice(0, top);",
  ),
  "src/notify/mailer.ts": routine(
    "async function sendMail(recipient, subject, body)",
    "await smtp.send({ to: recipient.mailbox, subject, body });",
  ),
  "src/i18n/locale.ts": routine(
    "function translate(phrase, locale)",
    "const dictionary = { english, french, german, spanish }[locale];",
    "return dictionary[phrase] ?? phrase;",
  ),
  "src/media/thumbnail.ts": routine(
    "function thumbnail(image, pixels)",
    'return image.resize(pixels, pixels).encode("jpeg");',
  ),
  "src/db/migrate.ts": routine(
    "async function migrate(database, migrations)",
    "for (const migration of migrations) await database.execute(migration.sql);",
  ),
  "src/lib/cache.ts": routine(
    "function remember(cache, key, compute)",
    "if (!cache.has(key)) cache.set(key, compute());",
    "return cache.get(key);",
  ),
  "src/lib/logger.ts": routine(
    "function log(level, message)",
    "process.stderr.write(JSON.stringify({ level, message, time: Date.now() }));",
  ),
};
