version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - nolintlint
    - unconvert
  settings:
    depguard:
      rules:
        port:
          files: ["**/core/**", "!**/core/host/oshost/**", "!**/core/cmd/**", "!**/core/internal/coretest/**", "!$test"]
          deny:
            - pkg: os/exec
              desc: the core starts programs through host.System
            - pkg: github.com/tracelet/tracelet/core/host/oshost
              desc: the core is given its host
  exclusions:
    presets:
      - std-error-handling

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
