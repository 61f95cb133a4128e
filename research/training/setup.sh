#!/bin/sh
# Builds TensorFlow's native binding in .training/, once, and installs Dawn for bench:gpu. Needs Linux, micromamba and g++.
# @tensorflow/tfjs-node is not a package dependency, because its installer downloads a large binary.
set -eu
env="$PWD/.training/env"
package="$PWD/.training/node_modules/@tensorflow/tfjs-node"
binding="$package/lib/napi-v8/tfjs_binding.node"
[ -f "$binding" ] && [ -d .training/node_modules/webgpu ] && exit 0

[ -x "$env/bin/node" ] || micromamba create -y -p "$env" -c conda-forge "libtensorflow=2.19.1=cpu*" nodejs=22
npm install --prefix .training --ignore-scripts --no-audit --no-fund @tensorflow/tfjs-node@4.22.0 webgpu@0.6.2
# Without its own copy, it resolves the TensorFlow.js of research/ (see run.sh) and registers its kernels there.
find .training/node_modules/@tensorflow -mindepth 1 -maxdepth 1 ! -name tfjs-node -exec rm -r {} +

mkdir -p "$(dirname "$binding")"
cd "$package"
g++ -O2 -std=c++17 -shared -fPIC -DNODE_GYP_MODULE_NAME=tfjs_binding -I "$env/include/node" -I "$env/include" -I . \
  binding/tfjs_backend.cc binding/tfjs_binding.cc -L "$env/lib" -Wl,-rpath,"$env/lib" \
  -ltensorflow -ltensorflow_framework -o "$binding"
