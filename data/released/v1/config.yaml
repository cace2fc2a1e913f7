# Edit freely. A finished stage that an edit affects will say so.
# `preset` only fills in keys that you delete.
format: compsim-config
version: 1
preset: smoke
task: move_card_away
rig: stand-in
rig_seed: 0
fps: 10.0
camera_size: [320, 240]
size: [48, 36]
demonstrations: 2
generated: 3
trials: 1
test_demonstrations: 1
sim2real:
  backbone: dit
  pretrained: Wan-AI/Wan2.1-T2V-1.3B-Diffusers
  lora_rank: 32
  clip: 2
  reach: 1
  patch: 8
  width: 32
  depth: 1
  heads: 4
  pixel_width: 8
  sampling_steps: 1
  object_weight: 10.0
  arm_weight: 3.0
  losses: {denoising: 1.0, perceptual: 0.0, pixel: 0.0, perceptual_model: facebook/dinov2-small}
  training:
    steps: 150
    batch: 3
    learning_rate: 0.005
    warmup: 5
    betas: [0.9, 0.99]
    seed: 0
    epochs: null
    warmup_ratio: null
    accumulation: 1
    precision: 'no'
    optimizer: adamw
    average: 0.0
audit:
  ignore: [object, color, arm, timing, invented, flicker]
policy:
  horizon: 8
  observation_steps: 3
  action_steps: 6
  frames: 1
  backbone: small
  crop: 1.0
  encoder: [8, 8]
  keypoints: 8
  unet: [16]
  blocks: 1
  kernel: 3
  condition: 128
  predict: sample
  sampling_steps: 4
  noise_draws: 2
  joint_noise: 0.02
  run: 1
  early_boost: 4.0
  real_share: null
  goal: true
  fine_tuning: 0.25
  training:
    steps: 30
    batch: 8
    learning_rate: 0.006
    warmup: 5
    betas: [0.9, 0.99]
    seed: 0
    epochs: null
    warmup_ratio: null
    accumulation: 1
    precision: 'no'
    optimizer: soap
    average: 0.0
effort: {place_mouse_pad: 1.25, stack_blocks_two: 2.5, handover_bottle: 2.0}
