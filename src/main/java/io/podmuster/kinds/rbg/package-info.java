/** RoleBasedGroup. */
package io.podmuster.kinds.rbg;
