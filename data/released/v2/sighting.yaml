# What the calibration widget opens with. Metres, pixels and degrees.
format: compsim-sighting
version: 1
lens:
  width: 640
  height: 480
  fx: 490.8590720584175
  fy: 490.8590720584175
  cx: 312.6309269162958
  cy: 211.26749982229012
  distortion: [-0.1386777891577177, 0.03439810717600817, 0.0008255111545554434, 0.00021327155153435975, 0.0]
lens_from: lens.yaml
uploaded: true
centre: [0.1, -0.15, 0.743]
yaw_deg: 0.0
turned: false
dropped: [8, 45]
given_centre: [0.0, -0.15, 0.743]
given_photo: ''
