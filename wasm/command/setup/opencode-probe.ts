// OpenCode 1 cannot say which plugins it has loaded. So when the variable PROBE is set, the plugin says LOADED on stderr.

export const PROBE = "TRACELET_PROBE";
export const LOADED = "tracelet: loaded";
