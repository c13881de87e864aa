/** The rules that hold the program in a container against the pods that it is given. */
package io.podmuster.rules.program;
