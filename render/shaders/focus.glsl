// The picture, whose alpha is distance, and a thin lens.
uniform sampler2D sharp;
uniform float per_focus;
uniform float defocus;  // pixels of blur for each dioptre
uniform float widest_blur;

// The radius of the circle of confusion in pixels; negative in front of the focus.
float confusion(float distance) { return clamp(defocus * (per_focus - 1.0 / distance), -widest_blur, widest_blur); }
