// The lighting. render.py follows the same rules for stills.
//
// With no graphics card, most of a frame's time is spent on each pixel. So whatever varies
// linearly over a triangle is computed at its vertices, and planes and bodies have a shader each.
//
// No varying is `flat`, which Safari handles badly. A value that must be constant over a triangle
// is the same at its three vertices.

const TRANSFORM = `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 cornerNormal;
layout(location = 2) in float marking;
layout(location = 3) in vec3 cornerBarycentric;
layout(location = 4) in vec3 position;
layout(location = 5) in vec4 orientation; // w, x, y, z
layout(location = 6) in vec3 scale;
layout(location = 7) in vec3 bodyColour;

uniform mat4 toClip;

vec3 rotate(vec4 q, vec3 v) {
  return v + 2.0 * cross(q.yzw, cross(q.yzw, v) + q.x * v);
}`;

const LIGHTING = `
uniform mat4 toSun;
uniform vec3 target, backward, towards_sun;
uniform float range; // the camera's distance
uniform float shadowTexel, ambient, skylight, headlight, sunlight;

out vec3 onShadowMap;

// The light that reaches a surface in shadow, and what the sun adds.
vec2 lightOn(vec3 n) {
  float shaded = ambient + skylight * n.y + headlight * max(dot(n, backward), 0.0);
  return vec2(shaded, sunlight * dot(n, towards_sun));
}

void place(vec3 point, vec3 n) {
  // Normal offset: sampling a little above the surface stops it from shadowing itself.
  onShadowMap = (toSun * vec4(point + n * 1.6 * shadowTexel, 1)).xyz * 0.5 + 0.5;
  gl_Position = toClip * vec4(point, 1);
}`;

const SHADING = `
precision highp float;
precision highp sampler2DShadow;

in vec3 onShadowMap;

uniform sampler2DShadow shadows;
uniform vec3 shadowLower, shadowUpper; // the part of the map in which anything casts one
uniform float lineWidth;

out vec4 pixel;

float brightness(vec2 light) {
  float sun = max(light.y, 0.0);
  if (sun > 0.0 && onShadowMap == clamp(onShadowMap, shadowLower, shadowUpper)) {
    sun *= textureLod(shadows, onShadowMap, 0.0);
  }
  return light.x + sun;
}

float line(float pixelsAway) {
  return clamp(lineWidth - pixelsAway, 0.0, 1.0);
}`;

const DEPTH = {
  vertex: `${TRANSFORM}

void main() {
  gl_Position = toClip * vec4(position + rotate(orientation, corner * scale), 1);
}`,
  fragment: `
void main() {}`,
};

const PLANE = {
  vertex: `${TRANSFORM}${LIGHTING}

uniform float gridSpacing;

out vec3 colour;
out vec2 light;
out vec2 cell;
out vec3 fromTarget; // in units of the range

void main() {
  // Lay the plane's square under the target, wide enough to fade out before it ends.
  vec3 centre = rotate(orientation * vec4(1, -1, -1, -1), target - position);
  vec3 local = vec3(centre.x, 0, centre.z) + 2.0 * range * corner;
  vec3 point = position + rotate(orientation, local), n = rotate(orientation, cornerNormal);
  colour = bodyColour;
  light = lightOn(n);
  cell = local.xz / gridSpacing;
  fromTarget = (point - target) / range;
  place(point, n);
}`,
  fragment: `${SHADING}

in vec3 colour;
in vec2 light;
in vec2 cell;
in vec3 fromTarget;

uniform vec3 sky;
uniform vec2 fade;
uniform float grid, opacity;

void main() {
  vec2 away = abs(cell - round(cell)) / fwidth(cell);
  float lit = brightness(light) * (1.0 - grid * line(min(away.x, away.y)));
  pixel = vec4(mix(colour * lit, sky, smoothstep(fade.x, fade.y, length(fromTarget))), opacity);
}`,
};

const BODY = {
  vertex: `${TRANSFORM}${LIGHTING}

out vec3 colour;
out vec2 light;
out vec3 barycentric, normal, toEye;

void main() {
  vec3 point = position + rotate(orientation, corner * scale);
  normal = normalize(rotate(orientation, cornerNormal / scale));
  toEye = target + range * backward - point;
  colour = mix(bodyColour, vec3(1), marking);
  light = lightOn(normal);
  barycentric = cornerBarycentric;
  place(point, normal);
}`,
  fragment: `${SHADING}

in vec3 colour;
in vec2 light;
in vec3 barycentric, normal, toEye;

uniform vec3 towards_sun;
uniform float opacity, gloss, crease;

void main() {
  vec3 away = barycentric / max(fwidth(barycentric), 1e-6);
  float lit = brightness(light) * (1.0 - crease * line(min(away.x, min(away.y, away.z))));
  // The highlight is the 40th power of a cosine, by squaring, which is far quicker than pow.
  vec3 halfway = normalize(toEye) + towards_sun;
  float facing = max(dot(normal, halfway), 0.0);
  float square = facing * facing / (dot(normal, normal) * dot(halfway, halfway));
  float fourth = square * square, eighth = fourth * fourth, sixteenth = eighth * eighth;
  pixel = vec4(colour * lit + gloss * sixteenth * sixteenth * eighth, opacity);
}`,
};

export const SHADERS = { depth: DEPTH, plane: PLANE, body: BODY };
