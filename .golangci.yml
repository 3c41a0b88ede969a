version: "2"

run:
  timeout: 10m

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*os.File).Close, (io.Closer).Close, (io.ReadCloser).Close, os.RemoveAll]
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println)$
          msg: the library never prints, and commands use printf
    gocognit:
      min-complexity: 35
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports run one way: each package may use itself, internal/ and those listed.
    depguard:
      rules:
        render:
          files: ["${base-path}/render/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/render, example.com/mocap/gait, example.com/mocap/mocap, example.com/mocap/crbm, example.com/mocap/rbm, example.com/mocap/skeleton, example.com/mocap/internal]
        data:
          files: ["${base-path}/data/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/data, example.com/mocap/gait, example.com/mocap/mocap, example.com/mocap/crbm, example.com/mocap/rbm, example.com/mocap/skeleton, example.com/mocap/internal]
        gait:
          files: ["${base-path}/gait/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/gait, example.com/mocap/mocap, example.com/mocap/crbm, example.com/mocap/rbm, example.com/mocap/skeleton, example.com/mocap/internal]
        mocap:
          files: ["${base-path}/mocap/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/mocap, example.com/mocap/skeleton, example.com/mocap/internal]
        crbm:
          files: ["${base-path}/crbm/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/crbm, example.com/mocap/rbm, example.com/mocap/internal]
        rbm:
          files: ["${base-path}/rbm/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/rbm, example.com/mocap/internal]
        skeleton:
          files: ["${base-path}/skeleton/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/skeleton, example.com/mocap/internal]
        internal:
          files: ["${base-path}/internal/**", "!${base-path}/internal/testrig/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/internal]
        testrig:
          files: ["${base-path}/internal/testrig/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/skeleton]
        tests-only:
          files: ["$all", "!$test", "!${base-path}/render/internal/scenetest/**"]
          deny:
            - {pkg: example.com/mocap/internal/testrig, desc: it is for tests}
            - {pkg: example.com/mocap/internal/realdata, desc: it is for tests}
        window:
          files: ["$all", "!${base-path}/render/viewer/**"]
          deny: [{pkg: github.com/g3n, desc: only the window needs cgo}]
        kernel:
          files: ["${base-path}/internal/kernel/**", "!$test"]
          list-mode: lax
          deny: [{pkg: example.com/mocap, desc: imports run one way}]
          allow: [example.com/mocap/internal/kernel]
  exclusions:
    rules:
      - path: _test\.go$
        linters: [forbidigo, gocognit, unparam]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [example.com/mocap]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
