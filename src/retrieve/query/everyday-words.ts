import { knownTerms } from "../../text/known-terms.js";

/** The endings of adverbs, adjectives and participles. */
const NOT_A_NOUN = /.{3}(ly|ed|ous|ful|less|[ai]ble|ive|ish|est|ward)$/;
/** Words that people use about any program, and that seldom appear in code. */
const WORDS =
  `afterwards again ago ahead almost alone along already although altogether always among anybody anymore
  anyone anything anyway anywhere apart aren aside away beside beyond both couldn didn either elsewhere enough ever
  everybody everyone everything everywhere few further hadn hasn haven herself himself hundred isn itself least less
  lot many meanwhile million mine much myself neither never nobody nor nothing often once ones otherwise ours rather
  several shouldn somebody somehow someone sometimes somewhere soon theirs themselves though thousand through throughout
  together too twice unless unlike until very wasn weren whatever whenever whereas wherever whether whichever whoever
  whole whom whose within won wouldn yet yours two three four five six seven eight nine ten dozen half

  add adjust build call change check click close create delete disable display drop edit enable expose extend fix hide
  load mark migrate open print read refactor remove rename replace return rework run save set show start stop switch
  update write

  act affect agree allow annoy appear arrive ask assume avoid become begin behave belong bother break bring broke
  broken brought burn came care carry choose come confuse cope deal decide depend deserve die differ disappear drive
  end explain face fail fall feel fell fight figure forget forgot found gave give given goes going gone got grow handle
  hang hear hold hurt implement improve insist introduce involve keep kept kill knew lack land learn leave let lie live
  lose lost made matter mean meant meet mention mess miss move notice offer ought pick pile prefer pretend prevent put
  reach realise realize refuse rely remain remember reuse said saw say seen send serve shown sit speak spend stand stay
  stick struggle stuck suffer support suppose take taken talk teach tell tend thought told took treat turn understand
  vanish wait walk waste watch went wish wonder worry

  awful awkward bad best better big bigger busy cheap clean clearer different easier easy entire extra far fast faster
  flaky fresh handy happy hard harder huge little long longer messy nicer noisy normal obvious odd old older own plain
  proper quick quicker ready real rough safe sensible simple slow slower small smaller straight strange tiny ugly usual
  weird worse worth

  ability bit day friend hand job kind matter mistake moment people person place reason rest sense side situation stuff
  today trouble week yesterday`.split(/\s+/);

let terms: ReadonlySet<string> | undefined;

/** Whether a word is unlikely to be what a task is about. Few queries ask, so the list is stemmed on first need. */
export function isEverydayWord(word: string): boolean {
  terms ??= new Set(WORDS.flatMap(knownTerms));
  return NOT_A_NOUN.test(word) || terms.has(knownTerms(word)[0] ?? "");
}
