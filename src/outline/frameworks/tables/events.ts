import { elementsOf, itemsOf, lastCallOf, literalOf, subjectOf } from "../call.js";
import { memberOf } from "../handlers.js";
import {
  handleBy,
  handles,
  type KeyReader,
  messageKeys,
  named,
  parameterKeys,
  runs,
  sends,
  typed,
} from "../key-readers.js";
import {
  ANY,
  type CallReader,
  type Frameworks,
  JVM,
  SCRIPT,
  type SymbolRule,
  type TextRule,
} from "../rule.js";

const either =
  (...readers: KeyReader[]): KeyReader =>
  (call, file) =>
    readers.flatMap((read) => read(call, file));

/** The type that an annotation names, or else that of its method's parameter. */
const listenedType: KeyReader = (call, file) => {
  const [own, method] = [typed(0, "value", "classes", "event")(call, file), file.annotated(call)];
  return own.length > 0 || !method ? own : parameterKeys(file, method);
};

const annotatedName: KeyReader = (call, file) => [file.annotated(call)?.symbol.name ?? ""];

/** A queue's name, from the `new Queue("mail")` that its variable holds. */
const queueName: KeyReader = (call, file) =>
  file.values.keys(lastCallOf(call.receiver && file.values.valueOf(call.receiver))?.arg(0));

/** A signal is identified by the name of its variable, unless that variable is local. */
const signalKeys =
  (from: "receiver" | "argument"): KeyReader =>
  (call, file) => {
    const signals = from === "receiver" ? [call.receiver] : elementsOf(call.arg(0, "signal")).map(lastCallOf);
    return signals.flatMap((signal) => {
      const isShared =
        signal &&
        !signal.inside &&
        signal.root.name !== "self" &&
        !file.terms.localAt(signal.root.name, signal.start);
      return isShared ? `signal ${signal.name}` : [];
    });
  };

/** `Handle(Paid message)`. */
const handlerMethod = (symbols: RegExp): SymbolRule => ({
  symbols,
  visit: (method, file) => handleBy(file, "message", parameterKeys(file, method), method),
});

/** `task.delay()` runs the function that it is called on. */
const runsReceiver: CallReader = (call, file) =>
  call.inside && file.link("event", file.termOf(call.receiver), call);

/** `Mailer.with(…).welcome.deliver_later` runs `welcome`. */
const deliversMail: CallReader = ({ receiver, root }, file) => {
  const mailer = receiver?.receiver?.name === "with" ? receiver.receiver.receiver : receiver?.receiver;
  if (receiver && mailer && /^[A-Z]/.test(root.name))
    file.link("event", memberOf(file, mailer, receiver.name), receiver);
};

/** `dispatch(new Job)` runs the job's own method, and so does `notify(new Notice)`. */
const runsArgument =
  (...methods: string[]): CallReader =>
  (call, file) => {
    const job = lastCallOf(call.arg(-1))?.root;
    for (const method of job && /^(?:\$|\\?[A-Z])/.test(job.name) ? methods : [])
      file.link("event", memberOf(file, job, method), call);
  };

/** Laravel's `$listen` and Symfony's `getSubscribedEvents` map events to listeners. */
const listenerMap: TextRule = {
  text: /\$listen\s*=|function getSubscribedEvents\(\)[^{]{0,40}\{\s*return/g,
  match: ({ 0: head, index }, file) => {
    for (const { key, value } of itemsOf(file.expressions.read(index + head.length))) {
      const last = lastCallOf(key);
      const keys = last && /^(?:class|NAME)$/.test(last.name) ? messageKeys(last.receiver?.name) : [];
      for (const each of elementsOf(value).map((listener) => elementsOf(listener)[0])) {
        const [method, type] = [literalOf(each), subjectOf(lastCallOf(each))];
        if (!each || !(method ?? type?.next)) continue;
        const to = method
          ? file.terms.member(file.terms.selfAt(index), method)
          : memberOf(file, type, "handle");
        file.link("string", to, each);
        for (const name of keys) file.handle("message", name, each, [to], { isImplied: true });
        for (const name of keys.length > 0 ? [] : file.values.keys(key))
          file.handle("event", name, each, [to], { isImplied: true });
      }
    }
  },
};

/** `connect(a, &A::changed, b, &B::update)`, or the same with `SIGNAL(…)` and `SLOT(…)`. */
const qtConnect: CallReader = (call, file) => {
  const signal = lastCallOf(call.arg(1));
  const slot = call.values.slice(2, 4).at(-1);
  const [name, old] = [
    signal?.name === "SIGNAL" ? lastCallOf(signal.arg(0))?.name : signal?.name,
    lastCallOf(slot),
  ];
  if (name === undefined || !slot) return;
  if (old?.name !== "SLOT")
    return handles("message", () => [`signal ${name}`], call.values.indexOf(slot))(call, file);
  const owner = call.values.length > 3 ? file.termOf(lastCallOf(call.arg(2))) : undefined;
  const to = file.terms.member(owner ?? file.terms.selfAt(call.start), lastCallOf(old.arg(0))?.name ?? "");
  return file.handle("message", `signal ${name}`, call, [to], { isImplied: true });
};

export const EVENTS: Frameworks = {
  "Emitters, socket.io, the DOM, Electron, Tauri": {
    languages: ANY,
    rules: [
      {
        calls: "\\$?emit(?:Async|WithAck|_all)?|Emit|trigger|[pP]ublish|fire|broadcast|instrument",
        on: /./,
        read: sends("event", named(0, "name", "event")),
      },
      {
        calls: "send|sendSync|invoke",
        on: /^$|ipc|webContents|sender|inngest/i,
        read: (call, file) =>
          file.language.endsWith("script") && sends("event", named("name", 0))(call, file),
      },
      { calls: "CustomEvent", read: sends("event", named(0)) },
      {
        calls: "\\$?on|On|once|add(?:Event)?Listener|[sS]ubscribe|listen|useEventListener",
        read: handles("event", named(0), 1),
      },
      { calls: "handle|handleOnce", on: /ipcMain$/, read: handles("event", named(0), 1) },
      { calls: "on", isAnnotation: true, read: handles("event", named(0)) },
      { calls: "command", on: /^tauri$/, isAnnotation: true, read: handles("event", annotatedName) },
    ],
  },
  "BullMQ, NestJS, Inngest, Trigger.dev": {
    languages: SCRIPT,
    rules: [
      { calls: "add", on: /queue$/i, read: sends("event", either(named(0), queueName)) },
      { calls: "Worker", read: handles("event", named(0), 1) },
      { calls: "process", on: /queue$/i, read: handles("event", either(named(0), queueName), -1) },
      { calls: "InjectQueue", isAnnotation: true, read: sends("event", named(0)) },
      {
        calls: "OnEvent|Process|Processor|(?:Message|Event)Pattern|SubscribeMessage",
        isAnnotation: true,
        read: handles("event", named("name", 0)),
      },
      { calls: "(?:Command|Query|Events)Handler", isAnnotation: true, read: handles("message", typed(0)) },
      { calls: "execute|publish|apply", on: /Bus$|^this$/, read: sends("message", typed(0)) },
      { calls: "createFunction", read: handles("event", named("event"), -1) },
      { calls: "triggerJob|sendEvent", read: sends("event", named("name")) },
      {
        text: /\btrigger: (?:eventTrigger\()?\{\s*name:/g,
        match: ({ 0: head, index }, file) => {
          const job = file.around(index).at(-1);
          if (job) handleBy(file, "event", file.values.keys(file.expressions.read(index + head.length)), job);
        },
      },
    ],
  },
  "Celery, RQ, Dramatiq": {
    languages: ["python"],
    rules: [
      { calls: "delay|delay_on_commit|apply_async|si?|send_with_options", on: /./, read: runsReceiver },
      {
        calls: "enqueue|add_task|async_task",
        read: (call, file) => file.link("event", file.termOf(lastCallOf(call.arg(0))), call),
      },
      { calls: "send_task", read: sends("event", named(0, "name")) },
      { calls: "task|shared_task", isAnnotation: true, read: handles("event", named("name")) },
    ],
  },
  "Django's signals, Blinker": {
    languages: ["python"],
    rules: [
      { calls: "a?send(?:_robust)?", read: sends("message", signalKeys("receiver")) },
      { calls: "connect", read: handles("message", signalKeys("receiver"), 0, "receiver") },
      { calls: "connect|connect_via", isAnnotation: true, read: handles("message", signalKeys("receiver")) },
      { calls: "receiver", isAnnotation: true, read: handles("message", signalKeys("argument")) },
    ],
  },
  "Django's commands": {
    languages: ["python"],
    rules: [
      {
        calls: "call_command",
        read: (call, file) => {
          const name = literalOf(call.arg(0));
          if (name) file.link("event", { file: `management/commands/${name}.py`, member: "handle" }, call);
        },
      },
    ],
  },
  "Artisan's commands": {
    languages: ["php"],
    rules: [
      {
        calls: "call|queue|command|artisan",
        on: /^(?:Artisan|Schedule|\$schedule|\$this)$/,
        read: sends("event", (call) => /^[\w:-]+/.exec(literalOf(call.arg(0)) ?? "") ?? []),
      },
      {
        text: /\$signature = ['"]([\w:-]+)/g,
        match: ({ 1: name = "", index }, file) => {
          const handler = file.terms.member(file.terms.selfAt(index), "handle");
          file.handle("event", name, { start: index }, [handler], { isImplied: true });
        },
      },
    ],
  },
  Asynq: {
    languages: ["go"],
    needs: /hibiken\/asynq/,
    rules: [
      { calls: "NewTask", read: sends("event", named(0)) },
      { calls: "Handle|HandleFunc", read: handles("event", named(0), 1) },
    ],
  },
  Oban: {
    languages: ["elixir"],
    needs: /\bOban\.insert/,
    rules: [{ calls: "new", read: runs("perform") }],
  },
  "Active Job, Sidekiq, Action Mailer": {
    languages: ["ruby"],
    rules: [
      { calls: "perform_(?:later|now|async|in|at|bulk|inline)", read: runs("perform") },
      { calls: "deliver(?:_later|_now)?!?", read: deliversMail },
    ],
  },
  "Laravel's jobs and events, Symfony's events and messages": {
    languages: ["php"],
    rules: [
      {
        calls: "dispatch(?:Sync|Now|If|Unless|AfterResponse)?",
        on: /^(?!Event$|Bus$)\\?[A-Z]/,
        read: runs("handle"),
      },
      {
        calls: "dispatch(?:Sync|Now|_sync|_now)?|job|push",
        on: /^$|^(?:Bus|Queue|Schedule|\$schedule|\$this)$/,
        read: runsArgument("handle"),
      },
      {
        calls: "notify|notifyNow|send|queue",
        on: /^\$|^(?:Mail|Notification)\b/,
        read: runsArgument("toMail", "build", "content"),
      },
      {
        calls: "dispatch|event|broadcast",
        read: sends(
          "message",
          either(typed(0), ({ receiver }) => messageKeys(receiver?.name.replace(/^\$/, "_"))),
        ),
      },
      {
        calls: "dispatch|event|do_action|apply_filters",
        read: sends(
          "event",
          either(named(0), (call, file) => (call.name === "dispatch" ? named(1)(call, file) : [])),
        ),
      },
      { calls: "listen", read: handles("message", typed(0), 1) },
      { calls: "add_action|add_filter", read: handles("event", named(0), 1) },
      { calls: "AsEventListener", isAnnotation: true, read: handles("message", listenedType) },
      handlerMethod(/^(?:handle|__invoke)$/),
      listenerMap,
    ],
  },
  "Spring's events and listeners": {
    languages: JVM,
    rules: [
      { calls: "publishEvent|registerEvent|publish|post|fire(?:Async)?", read: sends("message", typed(0)) },
      {
        calls: "(?:Transactional|ApplicationModule)?(?:Event)?Listener|Subscribe|EventHandler",
        isAnnotation: true,
        read: handles("message", listenedType),
      },
      handlerMethod(/^onApplicationEvent$/),
      {
        calls: "send|convertAndSend",
        on: /template|bridge|producer/i,
        read: sends("event", either(named(0), named(1))),
      },
      {
        calls: "(?:Kafka|Rabbit|Jms|Sqs)Listener",
        isAnnotation: true,
        read: handles("event", named("topics", "queues", "destination", "value", 0)),
      },
    ],
  },
  "MediatR, MassTransit": {
    languages: ["csharp"],
    rules: [
      {
        calls: "(?:Send|Publish\\w*|Add\\w*Event|Raise\\w*|Dispatch)(?:Async)?",
        read: sends("message", typed(0)),
      },
      handlerMethod(/^(?:Handle|HandleAsync|Consume)$/),
    ],
  },
  Qt: {
    languages: ["cpp", "c"],
    needs: /\b(?:emit|Q_EMIT|SIGNAL)\b|connect\([^,;]{1,80}, &/,
    rules: [
      {
        text: /\b(?:emit|Q_EMIT) +(?:[\w()]{1,40}(?:->|\.)){0,4}(\w+)\(/g,
        match: ({ 1: name, index }, file) => file.send("message", `signal ${name}`, { start: index }),
      },
      { calls: "connect", read: qtConnect },
    ],
  },
};
