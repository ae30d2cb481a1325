# Bundles the viewer with three.js into one script. It writes nothing into the source, unless OUTPUT lies there.
#
#   cmake -DOUTPUT=viewer/prebuilt/viewer.js -DFOLDER=build/viewer -P viewer/bundle.cmake
#
# FOLDER takes the npm packages, and keeps them for the next time.

cmake_minimum_required(VERSION 3.22)
cmake_path(ABSOLUTE_PATH OUTPUT)
cmake_path(ABSOLUTE_PATH FOLDER)
set(source ${CMAKE_CURRENT_LIST_DIR})
set(modules ${FOLDER}/node_modules)

# Leaves the cause where embed.cmake finds it.
function(give_up cause)
  file(WRITE ${FOLDER}/failed "${cause}")
  message(FATAL_ERROR "${cause}\n${log}")
endfunction()

find_program(node NAMES node nodejs)
find_program(npm NAMES npm.cmd npm)
if(NOT node OR NOT npm)
  give_up("Node.js and npm were not found")
endif()

file(SHA256 ${source}/package-lock.json lock)
if(NOT EXISTS ${modules}/${lock})
  file(COPY ${source}/package.json ${source}/package-lock.json DESTINATION ${FOLDER})
  execute_process(
    COMMAND ${npm} ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund --no-update-notifier
            --fetch-retries=1 --fetch-retry-mintimeout=1000
    WORKING_DIRECTORY ${FOLDER} TIMEOUT 300 RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed OR NOT EXISTS ${modules}/three/package.json)
    give_up("npm could not install three.js and esbuild")
  endif()
  file(TOUCH ${modules}/${lock})
endif()

set(ENV{NODE_PATH} ${modules})
execute_process(
  COMMAND ${node} ${modules}/esbuild/bin/esbuild src/main.ts --bundle --minify --format=iife --target=es2022
          --loader:.css=text --legal-comments=none --log-level=warning
  WORKING_DIRECTORY ${source} RESULT_VARIABLE failed OUTPUT_VARIABLE script ERROR_VARIABLE log)
if(failed)
  give_up("esbuild could not bundle the viewer")
endif()

file(READ ${modules}/three/LICENSE licence)
file(WRITE ${OUTPUT} "/* The Tamis viewer (MIT licence). It includes three.js:\n\n${licence}*/\n${script}")
