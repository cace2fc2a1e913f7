project:
  type: website
  output-dir: _docs

format:
  html:
    html-math-method: mathml  # needs no script from the network
    theme: cosmo
    css: styles.css
    toc: true
    keep-md: false
    code-overflow: wrap
    grid: {body-width: 1000px, margin-width: 200px}

website:
  title: compsim
  description: Turn a few robot demonstrations into hundreds
  navbar:
    background: primary
    search: true
  sidebar:
    style: floating
    collapse-level: 1
    contents:
      - index.ipynb
      - section: Tutorial
        contents: "0*.ipynb"
      - section: Guides
        contents:
          - guides/recordings.ipynb
          - guides/cameras.ipynb
          - guides/full_size.ipynb
          - guides/own_arm.ipynb
          - guides/own_rig.ipynb
          - guides/own_task.ipynb
          - guides/no_board.ipynb
          - guides/clusters.ipynb
          - guides/pretrained.ipynb
          - guides/troubleshooting.ipynb
          - guides/file_formats.ipynb
          - guides/api.ipynb
          - guides/paper.ipynb
          - guides/contributing.ipynb
      - section: Reference
        contents:
          - pipeline.ipynb
          - replay.ipynb
          - sim2real.ipynb
          - generation.ipynb
          - dp_training.ipynb
          - findings.ipynb
          - pseudo_real.ipynb
          - full_size.ipynb
          - enlarging.ipynb
          - top_up.ipynb
          - rehearsal.ipynb
          - judge.ipynb
          - belonging.ipynb
          - policy_cameras.ipynb
          - hand_eye.ipynb
          - package.ipynb
          - {section: core, contents: "core/*.ipynb"}
          - {section: data, contents: "data/*.ipynb"}
          - {section: formats, contents: "formats/*.ipynb"}
          - {section: robot, contents: "robot/*.ipynb"}
          - {section: sim, contents: "sim/*.ipynb"}
          - {section: tasks, contents: "tasks/*.ipynb"}
          - {section: tasks/planning, contents: "tasks/planning/*.ipynb"}
          - {section: planning, contents: "planning/*.ipynb"}
          - {section: tasks/derive, contents: "tasks/derive/*.ipynb"}
          - {section: tasks/synthesis, contents: "tasks/synthesis/*.ipynb"}
          - {section: discover, contents: "discover/*.ipynb"}
          - {section: rigs, contents: "rigs/*.ipynb"}
          - {section: rigs/safety, contents: "rigs/safety/*.ipynb"}
          - {section: rigs/hardware/piper, contents: "rigs/hardware/piper/*.ipynb"}
          - {section: rigs/hardware/cameras, contents: "rigs/hardware/cameras/*.ipynb"}
          - {section: calib, contents: "calib/*.ipynb"}
          - {section: outline, contents: "outline/*.ipynb"}
          - {section: align, contents: "align/*.ipynb"}
          - {section: pairing, contents: "pairing/*.ipynb"}
          - {section: models, contents: "models/*.ipynb"}
          - {section: models/video, contents: "models/video/*.ipynb"}
          - {section: models/action, contents: "models/action/*.ipynb"}
          - {section: baselines, contents: "baselines/*.ipynb"}
          - {section: audit, contents: "audit/*.ipynb"}
          - {section: metrics, contents: "metrics/*.ipynb"}
          - {section: widgets, contents: "widgets/*.ipynb"}
          - {section: app, contents: "app/*.ipynb"}
          - {section: bench, contents: "bench/*.ipynb"}
          - {section: cli, contents: "cli/*.ipynb"}
          - {section: testing, contents: "testing/*.ipynb"}
          - {section: checks, contents: "checks/*.ipynb"}
