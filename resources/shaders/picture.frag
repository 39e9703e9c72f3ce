#version 330 core

// Colours a picture of levels in dB, as colourise() in ui/figure/palette.cpp does.

uniform sampler2D levels;
uniform sampler2D palette;
uniform vec2 size;          // Of the picture, in texels. The texture may be larger.
uniform vec2 texel_origin;  // At the framebuffer's origin.
uniform vec2 texels_per_pixel;
uniform float low_db;
uniform float steps_per_db;
uniform bool has_hues;
uniform bool are_hues_colours;  // As 0xRRGGBB.
uniform sampler2D hues;
uniform sampler2D hue_palette;
uniform float lowest_hue;
uniform float steps_per_hue;

out vec4 colour;

void main() {
  vec2 texel = clamp(texel_origin + gl_FragCoord.xy * texels_per_pixel, vec2(0.0), size - 1.0);
  float db = texelFetch(levels, ivec2(texel), 0).r;
  colour = texelFetch(palette, ivec2(clamp((db - low_db) * steps_per_db, 0.0, 255.0), 0), 0);
  if (!has_hues) return;
  float hue = texelFetch(hues, ivec2(texel), 0).r;
  if (isnan(hue)) return;
  if (are_hues_colours) {
    colour = vec4(vec3((ivec3(hue) >> ivec3(16, 8, 0)) & 255) / 255.0, 1.0);
  } else {
    colour *= texelFetch(hue_palette, ivec2(clamp((hue - lowest_hue) * steps_per_hue, 0.0, 255.0), 0), 0);
  }
}
