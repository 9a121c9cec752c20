// All that the service calls of the team index, which it loads only then.
export { packTeam, readTeamFile, searchTeam } from "./answers.js";
export { listTeam, pushToTeam, removeFromTeam } from "./upkeep.js";
