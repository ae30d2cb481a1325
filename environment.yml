# What the build needs, for systems without apt:  conda env create -f environment.yml && conda activate tamis
# conda-forge has no TinyGLTF, which tamis::io needs: see docs/install.md.
name: tamis
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - pkg-config
  - libhwy
  - tbb-devel
  - qhull
  - fmt
  - nlohmann_json
  - pugixml
  - tinyobjloader
  - cli11
  - nodejs
  - python>=3.10
  - gtest
