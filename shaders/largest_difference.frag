#version 330 core
// Each of 256 x 256 fragments finds the largest difference over its share of the pixels.
uniform samplerBuffer result;
uniform samplerBuffer before;
uniform ivec2 result_size;
out vec4 largest;

void main() {
  int count = result_size.x * result_size.y;
  vec4 found = vec4(0.0);
  for (int i = int(gl_FragCoord.y) * 256 + int(gl_FragCoord.x); i < count; i += 256 * 256) {
    found = max(found, abs(texelFetch(result, i) - texelFetch(before, i)));
  }
  largest = found;
}
